// A JSON Schema as a flat list of the kinds of value that it allows, however the schema spells them.

import { unescape as percentDecoded } from "node:querystring";
import type { Json, JsonObject } from "../model.ts";
import { stableJson } from "./stable-json.ts";

export type Schema = JsonObject | boolean;

export class Alternatives {
  readonly #root: JsonObject;
  /** Also keeps each alternative's identity, by which comparisons are remembered. */
  readonly #known = new Map<Schema, JsonObject[]>();

  constructor(root: JsonObject) {
    this.#root = root;
  }

  /** None has `$ref`, `anyOf`, `enum` or a list of types, and a boolean is its two values. */
  of(schema: Schema): JsonObject[] {
    let found = this.#known.get(schema);
    if (!found) {
      // A union that contains itself adds nothing by that.
      this.#known.set(schema, []);
      found = typeof schema === "boolean" ? (schema ? [{}] : []) : this.#split(schema);
      this.#known.set(schema, found);
    }
    return found;
  }

  /** What the references in one keyword lead to, and theirs in turn. One that is no pointer may mean any definition. */
  reachedFrom(schema: JsonObject, keyword: string): Json[] {
    const reached = new Set<Json>([{ [keyword]: schema[keyword] ?? null }]);
    for (const json of reached) {
      for (const reference of valuesUnder(json, /^\$(ref|dynamicRef)$/)) {
        const target = typeof reference === "string" ? this.#pointedAt(reference) : undefined;
        for (const each of target === undefined ? valuesUnder(this.#root, DEFINITIONS) : [target]) reached.add(each);
      }
    }
    return [...reached].slice(1);
  }

  #split(schema: JsonObject): JsonObject[] {
    const spread = (keyword: string, members: Json[]): JsonObject[] => {
      const { [keyword]: _, ...others } = schema;
      const flat = members.flatMap((member) => this.of(member as Schema));
      return constraintsOf(others).length === 0
        ? flat
        : flat.flatMap((member) => this.of(intersection(others, member)));
    };
    const { $ref, anyOf, enum: values, type, not } = schema;
    const target = typeof $ref === "string" ? this.#pointedAt($ref) : undefined;
    if (target !== undefined) return spread("$ref", [target]);
    if (Array.isArray(anyOf)) return spread("anyOf", anyOf);
    if (Array.isArray(values))
      return spread(
        "enum",
        values.map((value) => ({ const: value })),
      );
    if (Array.isArray(type))
      return spread(
        "type",
        type.map((one) => ({ type: one })),
      );
    if (type === "boolean" && !("const" in schema)) return [true, false].map((value) => ({ ...schema, const: value }));
    return not instanceof Object && Object.keys(not).length === 0 ? [] : [schema];
  }

  #pointedAt(reference: string): Json | undefined {
    const [start, ...steps] = percentDecoded(reference).split("/");
    let at: Json | undefined = start === "#" ? this.#root : undefined;
    for (const step of steps) at = (at as JsonObject | undefined)?.[step.replaceAll("~1", "/").replaceAll("~0", "~")];
    return at;
  }
}

/** One schema for the values that fit both. A keyword that cannot hold two values keeps the first in `allOf`. */
function intersection(first: JsonObject, second: JsonObject): JsonObject {
  const merged = { ...first, ...second };
  const displaced: JsonObject[] = [];
  for (const keyword of constraintsOf(first)) {
    const [ours, theirs] = [first[keyword] as Json, second[keyword]];
    if (theirs === undefined || stableJson(ours) === stableJson(theirs)) continue;
    if (keyword === "required") merged.required = [ours, theirs].flat();
    else if (keyword === "properties") merged.properties = bothProperties(ours as JsonObject, theirs as JsonObject);
    else displaced.push({ [keyword]: ours });
  }
  return displaced.length === 0 ? merged : { ...merged, allOf: [merged.allOf ?? [], displaced].flat() };
}

function bothProperties(first: JsonObject, second: JsonObject): JsonObject {
  const shared = Object.keys(first).filter((name) => Object.hasOwn(second, name));
  return {
    ...first,
    ...second,
    ...Object.fromEntries(shared.map((name) => [name, { allOf: [first[name], second[name]] as Json[] }])),
  };
}

const DEFINITIONS = /^(\$defs|definitions)$/;

function valuesUnder(json: Json, keys: RegExp): Json[] {
  if (!(json instanceof Object)) return [];
  return Object.entries(json).flatMap(([key, value]) => (keys.test(key) ? [value] : valuesUnder(value, keys)));
}

const NOTES =
  /^(description|title|default|examples|deprecated|readOnly|writeOnly|definitions|x-.*|\$(defs|schema|id|comment))$/;

/** The keywords that say which values fit. */
export function constraintsOf(schema: JsonObject): string[] {
  return Object.keys(schema).filter((keyword) => !NOTES.test(keyword));
}

/** Undefined where values of any type fit. */
export function typeOf({ type, const: value }: JsonObject): string | undefined {
  if (value === undefined) return type as string | undefined;
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : Number.isInteger(value) ? "integer" : typeof value;
}
