// `key=value` words, read by the declared type: `zip=01234` is text for a string, and `n=7` a number for a number.

import { isObject } from "../../../runtime/values/path.ts";
import { membersOf, resolve } from "../../emit/schema/shapes.ts";
import { wireShape } from "../../emit/schema/wire.ts";
import type { Json, JsonObject, Shape, Types } from "../../model.ts";
import { UsageError } from "../failure.ts";

const UNKNOWN: Shape = { kind: "unknown" };

/** Adds the pairs to `start`. What does not fit is passed on as it was typed, for the server to explain. */
export function readPairs(pairs: string[], input: Shape, types: Types, start: JsonObject): JsonObject {
  const texts = new Map<string, string[]>();
  for (const pair of pairs) {
    const [, key, text] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (pair.startsWith("{")) throw new UsageError("Give JSON after --args, or each argument as key=value.");
    if (key === undefined || text === undefined) throw new UsageError(`"${pair}" is not of the form key=value.`);
    texts.set(key, [...(texts.get(key) ?? []), text]);
  }
  let values: Json = start;
  for (const [key, given] of texts) {
    const put = (holder: Json | undefined, shape: Shape, [step, ...rest]: string[]): Json => {
      if (step === undefined) return readValues(key, given, shape, types);
      const list = /^\d+$/.test(step) ? listIn(choicesOf(shape, types)) : undefined;
      if (!list) {
        const members = new Map(isObject(holder) ? Object.entries(holder) : []);
        return Object.fromEntries(members.set(step, put(members.get(step), memberShape(shape, step, types), rest)));
      }
      const items = Array.isArray(holder) ? holder : [];
      const index = Number(step);
      if (index > items.length) throw new UsageError(`"${key}" skips an item: number them in order, from 0.`);
      return items.toSpliced(index, 1, put(items[index], itemShape(list, index, Infinity), rest));
    };
    // An argument's own name may have dots.
    values = put(values, input, choicesOf(input, types).some((one) => declares(one, key)) ? [key] : key.split("."));
  }
  return values as JsonObject;
}

/** The members of a type, as JSON sees them. */
function choicesOf(shape: Shape, types: Types): Shape[] {
  return membersOf(shape, types).flatMap((member) => {
    const wire = wireShape(resolve(member, types), types, "input");
    return wire.kind === "raw" ? choicesOf(wire.declared, types) : [wire];
  });
}

function declares(shape: Shape, key: string): boolean {
  return shape.kind === "object" && shape.properties.some(({ name }) => name === key);
}

function memberShape(parent: Shape, key: string, types: Types): Shape {
  const members = choicesOf(parent, types).flatMap((one) => {
    if (one.kind !== "object") return [];
    return one.properties.find(({ name }) => name === key)?.shape ?? one.indexes.map(({ value }) => value);
  });
  return members.length > 0 ? { kind: "union", members } : UNKNOWN;
}

/** A list is given as JSON, or by one pair for each item. */
function readValues(key: string, texts: string[], shape: Shape, types: Types): Json {
  const choices = choicesOf(shape, types);
  const list = listIn(choices);
  const [only = ""] = texts;
  if (texts.length === 1) {
    const value = readValue(only, shape, types);
    const fitsAsItIs =
      choices.some((one) => one !== list && one.kind !== "null") || (value === null && choices.length > 1);
    if (!list || Array.isArray(value) || fitsAsItIs) return value;
  }
  if (!list) throw new UsageError(`"${key}" is given ${texts.length} times, and takes one value.`);
  return texts.map((text, index) => readValue(text, itemShape(list, index, texts.length), types));
}

function listIn(choices: Shape[]): Shape | undefined {
  return choices.find(({ kind }) => kind === "array" || kind === "tuple");
}

function itemShape(list: Shape, index: number, length: number): Shape {
  if (list.kind !== "tuple") return list.kind === "array" ? list.items : UNKNOWN;
  return list.leading[index] ?? list.trailing[index - length + list.trailing.length] ?? list.rest ?? UNKNOWN;
}

function readValue(text: string, shape: Shape, types: Types): Json {
  const choices = choicesOf(shape, types);
  for (const one of choices) if (one.kind === "literal" && String(one.value) === text) return one.value;
  const has = (...kinds: Shape["kind"][]): boolean => choices.some(({ kind }) => kinds.includes(kind));
  const json = parseJson(text);
  if (json === undefined) return text;
  if (!has("string", "date", "url", "bigint", "bytes")) return json;
  // Where text fits too, only brackets and braces are a sure sign of something else.
  if (Array.isArray(json)) return has("array", "tuple") ? json : text;
  if (json === null) return has("null") && !has("string") ? json : text;
  return json instanceof Object && has("object") ? json : text;
}

export function parseJson(text: string): Json | undefined {
  try {
    const json: Json = JSON.parse(text);
    const isRounded =
      typeof json === "number" && (!Number.isFinite(json) || (/^-?\d+$/.test(text) && !Number.isSafeInteger(json)));
    return isRounded ? undefined : json;
  } catch {
    return undefined;
  }
}
