// `key=value` words, read by the declared type: `zip=01234` is text for a string, and `n=7` a number for a number.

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
    if (key === undefined || text === undefined) throw new UsageError(`"${pair}" is not of the form key=value.`);
    texts.set(key, [...(texts.get(key) ?? []), text]);
  }
  const root = { arguments: start };
  for (const [key, given] of texts) {
    // An argument's own name may have dots.
    const steps = choicesOf(input, types).some((one) => declares(one, key)) ? [key] : key.split(".");
    const shape = steps.reduce((parent, step) => memberShape(parent, step, types), input);
    root.arguments = withValue(root.arguments, steps, readValues(key, given, shape, types)) as JsonObject;
  }
  return root.arguments;
}

function withValue(holder: Json | undefined, [step, ...rest]: string[], value: Json): Json {
  if (step === undefined) return value;
  const members = new Map(holder instanceof Object && !Array.isArray(holder) ? Object.entries(holder) : []);
  return Object.fromEntries(members.set(step, withValue(members.get(step), rest, value)));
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
  const list = choices.find((one) => one.kind === "array" || one.kind === "tuple");
  const [only = ""] = texts;
  if (texts.length === 1) {
    const value = readValue(only, shape, types);
    const fitsAsItIs =
      choices.some((one) => one !== list && one.kind !== "null") || (value === null && choices.length > 1);
    if (!list || Array.isArray(value) || fitsAsItIs) return value;
  }
  if (!list) throw new UsageError(`"${key}" is given ${texts.length} times, and takes one value.`);
  return texts.map((text, index) => {
    const item = list.kind === "tuple" ? (list.leading[index] ?? list.rest) : (list as Shape & { kind: "array" }).items;
    return readValue(text, item ?? UNKNOWN, types);
  });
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
