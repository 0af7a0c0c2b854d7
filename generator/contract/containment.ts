// Whether every value of one schema fits another. Where that cannot be shown, the answer is no.

import type { Direction } from "../emit/schema/shapes.ts";
import type { Json, JsonObject } from "../model.ts";
import { Alternatives, constraintsOf, type Schema, typeOf } from "./alternatives.ts";
import { limitsOf, unmetLimits } from "./limits.ts";
import { stableJson } from "./stable-json.ts";

/** One way in which a value of the inner schema may not fit the outer. `path` is like ".items[].id". */
export type Misfit = { path: string } & (
  | { kind: "value"; value: string }
  | { kind: "limit"; keyword: string; inner?: Json; outer?: Json }
  /** A keyword that reads the same in both, and refers to schemas that do not. */
  | { kind: "reference"; keyword: string }
  /** A key that only the inner schema declares, only the outer, or that only the outer requires. */
  | { kind: "innerKey" | "outerKey" | "required" }
);

/** Types that share members would otherwise give a list as long as all paths through them. */
const MOST_MISFITS = 50;

export function misfits(inner: JsonObject, outer: JsonObject, direction: Direction): Misfit[] {
  return new Containment(inner, outer, direction).compare(inner, outer);
}

class Containment {
  readonly #inner: Alternatives;
  readonly #outer: Alternatives;
  readonly #direction: Direction;
  readonly #known = new Map<JsonObject, Map<JsonObject, Misfit[]>>();

  constructor(inner: JsonObject, outer: JsonObject, direction: Direction) {
    this.#inner = new Alternatives(inner);
    this.#outer = new Alternatives(outer);
    this.#direction = direction;
  }

  compare(inner: Schema, outer: Schema, step = ""): Misfit[] {
    const [ours, theirs] = [this.#inner.of(inner), this.#outer.of(outer)];
    const found = ours.flatMap((one) => this.#againstBest(one, theirs, ours.length > 1 || theirs.length > 1));
    const distinct = new Map(found.map((misfit) => [stableJson(misfit), misfit]));
    return [...distinct.values()].slice(0, MOST_MISFITS).map((misfit) => ({ ...misfit, path: step + misfit.path }));
  }

  #againstBest(inner: JsonObject, choices: JsonObject[], inUnion: boolean): Misfit[] {
    let best: Misfit[] | undefined;
    for (const outer of choices) {
      if (!admitsKind(inner, outer) || (inUnion && this.#tagsDiffer(inner, outer))) continue;
      const found = this.#remembered(inner, outer);
      if (found.length === 0) return found;
      if (!best || found.length < best.length) best = found;
    }
    return best ?? [{ kind: "value", path: "", value: describe(inner) }];
  }

  /** Tells the members of a discriminated union apart without walking into them. */
  #tagsDiffer(inner: JsonObject, outer: JsonObject): boolean {
    const outerKeys = keysOf(outer);
    return [...keysOf(inner)].some(([name, schema]) => {
      const ours = this.#inner.of(schema);
      const theirs = this.#outer.of(outerKeys.get(name) ?? true);
      const areTags = ours.length > 0 && [...ours, ...theirs].every((one) => "const" in one);
      return areTags && !ours.some((one) => theirs.some((other) => admitsKind(one, other)));
    });
  }

  #remembered(inner: JsonObject, outer: JsonObject): Misfit[] {
    const known = this.#known.get(inner) ?? new Map<JsonObject, Misfit[]>();
    this.#known.set(inner, known);
    if (!known.has(outer)) {
      // A recursive type fits if it does wherever it does not recur.
      known.set(outer, []);
      known.set(outer, this.#againstOne(inner, outer));
    }
    return known.get(outer) as Misfit[];
  }

  #againstOne(inner: JsonObject, outer: JsonObject): Misfit[] {
    if (constraintsOf(outer).length === 0) return [];
    const type = typeOf(inner);
    return [
      ...unmetLimits(inner, outer).map(
        (keyword): Misfit => ({ kind: "limit", path: "", keyword, inner: inner[keyword], outer: outer[keyword] }),
      ),
      ...this.#changedReferences(inner, outer),
      ...(type === "object" || type === undefined ? this.#members(inner, outer) : []),
      ...(type === "array" || type === undefined ? this.#items(inner, outer) : []),
    ];
  }

  #changedReferences(inner: JsonObject, outer: JsonObject): Misfit[] {
    const hasChanged = (keyword: string): boolean =>
      stableJson(inner[keyword]) === stableJson(outer[keyword]) &&
      stableJson(this.#inner.reachedFrom(inner, keyword)) !== stableJson(this.#outer.reachedFrom(outer, keyword));
    return limitsOf(outer)
      .filter(hasChanged)
      .map((keyword) => ({ kind: "reference", path: "", keyword }));
  }

  #items(inner: JsonObject, outer: JsonObject): Misfit[] {
    const positions = ({ prefixItems = [] }: JsonObject): Schema[] => prefixItems as Schema[];
    const at = (schema: JsonObject, index: number): Schema =>
      positions(schema)[index] ?? ((schema.items ?? true) as Schema);
    const count = Math.max(positions(inner).length, positions(outer).length);
    // Past the end of a tuple there is nothing to compare, and `maxItems` tells of a change in length.
    const ends = [inner, outer].map(({ maxItems = Infinity }) => maxItems as number);
    return Array.from({ length: Math.min(count + 1, ...ends) }, (_, index) =>
      this.compare(at(inner, index), at(outer, index), index < count ? `[${index}]` : "[]"),
    ).flat();
  }

  #members(inner: JsonObject, outer: JsonObject): Misfit[] {
    const isInput = this.#direction === "input";
    const [innerKeys, outerKeys] = [keysOf(inner), keysOf(outer)];
    const [innerRequired, outerRequired] = [requiredOf(inner), requiredOf(outer)];
    // Only declared keys are sent, and a client ignores those that it does not know.
    const innerOthers = (inner.additionalProperties ?? isInput) as Schema;
    const outerOthers = (outer.additionalProperties ?? true) as Schema;

    const found = [...new Set([...innerKeys.keys(), ...outerKeys.keys(), ...outerRequired])].flatMap(
      (name): Misfit[] => {
        const path = /^[\w$-]+$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
        const ours = innerKeys.get(name) ?? byPattern(inner, name) ?? innerOthers;
        const theirs = outerKeys.get(name) ?? byPattern(outer, name) ?? outerOthers;
        const isRequired = outerRequired.has(name) && !innerRequired.has(name);
        if (ours === false && !isInput && this.#outer.of(theirs).length > 0) return [{ kind: "outerKey", path }];
        if (theirs === false && this.#inner.of(ours).length > 0) return [{ kind: "innerKey", path }];
        // To a reader of results a new key is harmless, whatever it holds.
        return [...(isRequired ? [{ kind: "required" as const, path }] : []), ...this.compare(ours, theirs, path)];
      },
    );
    for (const pattern of new Set([...patternsOf(inner).keys(), ...patternsOf(outer).keys()])) {
      const [ours = innerOthers, theirs = outerOthers] = [inner, outer].map((one) => patternsOf(one).get(pattern));
      found.push(...this.compare(ours, theirs, `[/${pattern}/]`));
    }
    if (!isInput && innerOthers === false && outer.additionalProperties) found.push({ kind: "outerKey", path: ".*" });
    return [...found, ...this.compare(innerOthers, outerOthers, ".*")];
  }
}

function admitsKind(inner: JsonObject, outer: JsonObject): boolean {
  if ("const" in outer) return "const" in inner && stableJson(inner.const) === stableJson(outer.const);
  const [ours, theirs] = [typeOf(inner), typeOf(outer)];
  return theirs === undefined || ours === theirs || (ours === "integer" && theirs === "number");
}

const keysOf = ({ properties }: JsonObject) => new Map(Object.entries((properties ?? {}) as Record<string, Schema>));
const patternsOf = ({ patternProperties }: JsonObject) => keysOf({ properties: patternProperties ?? {} });
const requiredOf = ({ required }: JsonObject) => new Set((required ?? []) as string[]);

function byPattern(schema: JsonObject, name: string): Schema | undefined {
  return [...patternsOf(schema)].find(([pattern]) => new RegExp(pattern, "u").test(name))?.[1];
}

function describe(schema: JsonObject): string {
  const type = typeOf(schema);
  if ("const" in schema || type === "null") return JSON.stringify(schema.const ?? null);
  const tag = [...keysOf(schema)].find(([, member]) => member instanceof Object && "const" in member);
  if (tag) return `an object whose ${JSON.stringify(tag[0])} is ${describe(tag[1] as JsonObject)}`;
  return `any ${type ?? "value"}`;
}
