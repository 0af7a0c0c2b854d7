// Writes a value that has no declared type, by what it is.

import { isLeftOut, type Key } from "../values/path.ts";
import { applyToJSON, hasToJSON } from "../values/result-type.ts";
import { fault, within } from "../values/write.ts";
import type { Writer } from "./writer.ts";

export function writeUnknown(writer: Writer, value: unknown, depth: number, key?: Key): void {
  writeData(writer, dataOf(value, key), depth);
}

/** What `toJSON()` gives, but for a Date, which B-FAST holds as such. */
function dataOf(value: unknown, key?: Key): unknown {
  return hasToJSON(value) && tagOf(value) !== "Date" ? applyToJSON(value, key) : value;
}

function writeData(writer: Writer, value: unknown, depth: number): void {
  if (typeof value === "string") writer.string(value);
  else if (typeof value === "number") writer.number(value);
  else if (typeof value === "boolean") writer.boolean(value);
  else if (value === null || value === undefined) writer.null();
  else if (Array.isArray(value)) writeList(writer, value, depth);
  else if (typeof value === "object") writeInstance(writer, value, depth);
  else if (typeof value === "bigint") writer.bigint(value);
  else fault(`is a ${typeof value}, which B-FAST cannot hold`);
}

function writeInstance(writer: Writer, value: object, depth: number): void {
  // Unlike `instanceof`, the tag also knows values from another realm, such as a frame or a test's sandbox.
  const kind = Object.getPrototypeOf(value) === Object.prototype ? "Object" : tagOf(value);
  if (ArrayBuffer.isView(value)) writeView(writer, value, kind, depth);
  else if (kind === "Date") writer.date(value as Date);
  else if (kind === "ArrayBuffer") writer.bytes(new Uint8Array(value as ArrayBuffer));
  else if (kind === "Set") writeList(writer, [...(value as Set<unknown>)], depth);
  else if (kind === "Map") writeMap(writer, value as Map<unknown, unknown>, depth);
  else if (/^(Promise|Weak\w+|\w*Generator|\w+ Iterator|RegExp|Blob|Number|String|Boolean)$/.test(kind)) {
    fault(`is a ${kind} object, which B-FAST cannot hold`);
  } else writeObject(writer, value as Record<string, unknown>, depth);
}

function tagOf(value: object): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function writeView(writer: Writer, view: ArrayBufferView, kind: string, depth: number): void {
  if (kind === "Uint8Array" || kind === "DataView") {
    writer.bytes(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
  } else if (kind.startsWith("Big")) writeList(writer, view as BigInt64Array, depth);
  else writer.floats(view as Float64Array);
}

function writeList(writer: Writer, items: ArrayLike<unknown>, depth: number): void {
  const count = items.length;
  writer.list(count, depth);
  let index = 0;
  try {
    for (; index < count; index++) writeUnknown(writer, items[index], depth + 1, index);
  } catch (error) {
    within(error, index);
  }
}

function writeObject(writer: Writer, object: Record<string, unknown>, depth: number): void {
  writer.object();
  for (const key of Object.keys(object)) writeMember(writer, key, object[key], depth);
  writer.endObject();
}

function writeMap(writer: Writer, map: Map<unknown, unknown>, depth: number): void {
  writer.object();
  for (const [key, value] of map) writeMember(writer, mapKeyText(map, key), value, depth);
  writer.endObject();
}

export function mapKeyText(map: Map<unknown, unknown>, key: unknown): string {
  if (typeof key === "string") return key;
  if (typeof key !== "number") fault("is a Map with a key that is neither a string nor a number");
  if (map.has(String(key))) fault("is a Map with a number and a string that make the same key");
  return String(key);
}

function writeMember(writer: Writer, key: string, given: unknown, depth: number): void {
  const value = dataOf(given, key);
  if (isLeftOut(value)) return;
  try {
    writer.key(key, depth);
    writeData(writer, value, depth + 1);
  } catch (error) {
    within(error, key);
  }
}
