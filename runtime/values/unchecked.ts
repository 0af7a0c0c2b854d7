// An `@unchecked` result as JSON. Parsed JSON under one type, the usual case, is cut down and written in one pass.

import { presentDynamic, writeAny } from "./any.ts";
import type { Outcome } from "./contract.ts";
import { narrowValue, type Selection, writeNarrowed } from "./fields.ts";
import {
  closeList,
  closeObject,
  type EncodedKey,
  encodeKeys,
  nextItem,
  nextKey,
  openList,
  openObject,
  present,
  presentWrapped,
} from "./output.ts";
import { DEEPEST, isLeftOut, type Key, own } from "./path.ts";
import { project } from "./project.ts";
import { applyToJSON, hasToJSON, type ObjectType, type ResultType, type TypeRef, typeOf } from "./result-type.ts";
import { writeScalar } from "./scalars.ts";
import { within } from "./write.ts";

/**
 * The type of an object. `names` is the JSON text of its keys in order, which V8 scans faster than code. Those that
 * `nested` lacks hold scalars.
 */
export function uncheckedObject(
  names: string,
  nested: ObjectType["keys"] = {},
  other?: ObjectType["other"],
): ObjectType {
  const entries = (JSON.parse(names) as string[]).map((name) => [name, own(nested, name) ?? "scalar"]);
  return { kind: "object", keys: Object.fromEntries(entries), other };
}

/** For a result that is declared as an object, and may be anything. */
export function presentUnchecked(type: TypeRef, value: unknown, fields: Selection = true): Outcome {
  if (!isPlainObject(value)) return presentDynamic(narrowValue(project(type, value), fields));
  return present(uncheckedWriter(type, fields), value);
}

export function presentUncheckedWrapped(type: TypeRef, value: unknown, fields: Selection = true): Outcome {
  return presentWrapped(uncheckedWriter(type, fields), value);
}

function uncheckedWriter(type: TypeRef, fields: Selection): (value: unknown) => void {
  return (value) => writeNarrowed(() => writeAs(type, value, undefined, 0), fields);
}

function isPlainObject(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  return Object.getPrototypeOf(value) === Object.prototype && !hasToJSON(value);
}

function writeAs(ref: TypeRef, value: unknown, key: Key | undefined, depth: number): void {
  if (typeof value === "string" || value === null || typeof value === "boolean" || Number.isFinite(value))
    writeScalar(value);
  else if (!writeParsed(typeOf(ref), value, key, depth)) writeAny(project(ref, value, key, depth), key);
}

/** Returns false, and writes nothing, unless it is a plain object or an array under a type of that kind. */
function writeParsed(type: ResultType, value: unknown, key: Key | undefined, depth: number): boolean {
  if (typeof type === "string" || depth > DEEPEST) return false;
  try {
    if (type.kind === "object" && !type.other && isPlainObject(value)) writeObject(type, value, depth);
    else if (type.kind === "array" && type.positions === undefined && Array.isArray(value) && !hasToJSON(value)) {
      openList();
      for (let index = 0; index < value.length; index++)
        writeAs(type.item(index, value.length), value[index], nextItem(index), depth + 1);
      closeList();
    } else return false;
    return true;
  } catch (error) {
    return within(error, key);
  }
}

interface Member {
  key: EncodedKey;
  type: TypeRef;
}

const knownMembers = new Map<ObjectType, Member[]>();

function membersOf(object: ObjectType): Member[] {
  let members = knownMembers.get(object);
  if (members === undefined) {
    members = encodeKeys(...Object.keys(object.keys))
      .map((key) => ({ key, type: object.keys[key.name] as TypeRef }))
      .filter(({ type }) => type !== "never");
    knownMembers.set(object, members);
  }
  return members;
}

function writeObject(object: ObjectType, value: object, depth: number): void {
  openObject();
  for (const { key, type } of membersOf(object)) {
    const { name } = key;
    const item = own(value, name);
    if (isLeftOut(item)) continue;
    if (hasToJSON(item)) {
      // What `toJSON()` gives decides whether the key is there at all.
      const json = applyToJSON(project(type, item, name, depth + 1), name);
      if (json !== undefined) writeAny(json, nextKey(key));
    } else writeAs(type, item, nextKey(key), depth + 1);
  }
  closeObject();
}
