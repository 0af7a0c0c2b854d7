// Values whose type says nothing about them.

import { toBase64 } from "./base64.ts";
import type { Outcome } from "./contract.ts";
import { putNumberList } from "./numbers.ts";
import {
  closeList,
  closeObject,
  nextItem,
  nextName,
  openList,
  openObject,
  present,
  presentWrapped,
  putString,
  serialize,
} from "./output.ts";
import { isLeftOut, type Key } from "./path.ts";
import { applyToJSON } from "./result-type.ts";
import { writeDate, writeNumber, writeScalar } from "./scalars.ts";
import { nextSeenName } from "./seen-keys.ts";
import { presentText } from "./text.ts";
import { enter, fault, leave, mismatch, presentNothing, refusePromise, type Trail, within } from "./write.ts";

/** JSON for any value, with dates, maps, sets, big integers and bytes as they cross under their own types. */
export function serializeAny(value: unknown): string {
  return serialize(writeAny, value);
}

export function presentDynamic(value: unknown): Outcome {
  if (typeof value === "string") return presentText(value);
  if (value === undefined) return presentNothing();
  const json = jsonOf(value);
  const isKeyed = typeof json === "object" && json !== null && !isList(json) && !isWrittenAsString(json);
  return (isKeyed ? present : presentWrapped)(() => writeJson(json, undefined, [], value), undefined);
}

export function writeAny(value: unknown, key?: Key, trail: Trail = []): void {
  writeJson(jsonOf(value, key), key, trail, value);
}

/** An invalid Date's own `toJSON()` would hide it. */
function jsonOf(value: unknown, key?: Key): unknown {
  if (typeof value !== "object" || typeof (value as Date | null)?.toJSON !== "function") return value;
  return value instanceof Date ? value : applyToJSON(value, key);
}

const isList = (value: object): value is Iterable<unknown> =>
  Array.isArray(value) || value instanceof Set || (ArrayBuffer.isView(value) && Symbol.iterator in value);

const isWrittenAsString = (value: object): value is Date | Uint8Array | ArrayBuffer =>
  value instanceof Date || value instanceof Uint8Array || value instanceof ArrayBuffer;

/** `source` is the value whose `toJSON()` gave this one, by which a cycle is known. */
function writeJson(value: unknown, key: Key | undefined, trail: Trail, source: unknown): void {
  if (typeof value === "string") putString(value);
  else if (typeof value === "number") writeNumber(value, key);
  else if (value === null || value === undefined || typeof value === "boolean") writeScalar(value);
  else if (typeof value === "object") writeObject(value, key, trail, source);
  else if (typeof value === "bigint") putString(`${value}`);
  else mismatch(value, "data", key);
}

function writeObject(value: object, key: Key | undefined, trail: Trail, source: unknown): void {
  const isArray = Array.isArray(value);
  // Nearly all are arrays or plain objects, and are spared the tests for each class.
  const isPlain = isArray || value.constructor === Object;
  if (!isPlain && isWrittenAsString(value)) {
    if (value instanceof Date) writeDate(value, key);
    else putString(toBase64(value instanceof ArrayBuffer ? new Uint8Array(value) : value));
    return;
  }
  try {
    enter(trail, source, writeAny);
    if (!isPlain) refusePromise(value);
    if (isArray) writeItems(value, trail);
    else if (!isPlain && isList(value)) writeItems([...value], trail);
    else if (!isPlain && value instanceof Map) writeEntries(value, trail);
    else writeMembers(value as Record<string, unknown>, trail);
    leave(trail);
  } catch (error) {
    within(error, key);
  }
}

function writeItems(items: unknown[], trail: Trail): void {
  if (putNumberList(items)) return;
  openList();
  for (let index = 0; index < items.length; index++) writeAny(items[index], nextItem(index), trail);
  closeList();
}

function writeEntries(map: Map<unknown, unknown>, trail: Trail): void {
  openObject();
  for (const [key, given] of map) {
    const name = Object(key) === key ? undefined : String(key);
    const item = jsonOf(given, name);
    if (isLeftOut(item)) continue;
    writeJson(item, nextName(name ?? fault("is a Map whose keys are objects")), trail, given);
  }
  closeObject();
}

function writeMembers(object: Record<string, unknown>, trail: Trail): void {
  let isEmpty = true;
  openObject();
  // In this form, and no other, V8 reads each value by its place and drops the test.
  for (const name in object) {
    // biome-ignore lint/suspicious/noPrototypeBuiltins: see above
    if (!Object.prototype.hasOwnProperty.call(object, name)) continue;
    const given = object[name];
    const item = jsonOf(given, name);
    if (isLeftOut(item)) continue;
    writeJson(item, nextSeenName(name), trail, given);
    isEmpty = false;
  }
  if (isEmpty && (Symbol.iterator in object || Symbol.asyncIterator in object))
    fault("is an iterable other than an array or a Set");
  closeObject();
}
