// JSON in which a 64-bit integer keeps all of its digits.

import { ToolError } from "../api/errors.ts";
import { MANY_DIGITS } from "../values/json-text.ts";

/**
 * An integer. One past 2^53 is written as a string of digits.
 * @integer
 * @example 42
 */
export type Int64 = number | bigint;

const LONG_NUMBER = /(?:^|[:,[])\s*-?\d{16}/;
/** Strings come first, so that digits inside one are passed over. */
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** An integer that a number cannot hold becomes a bigint. Throws a SyntaxError. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!MANY_DIGITS.test(text) || !LONG_NUMBER.test(text)) return value;
  const mark = unguessable();
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d{16,100}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${mark}${token}"` : token,
  );
  if (marked.length === text.length) return value;
  return JSON.parse(marked, (_key, item) =>
    typeof item === "string" && item.startsWith(mark) ? BigInt(item.slice(mark.length)) : item,
  );
}

export function stringifyJson(value: unknown): string {
  let mark: string | undefined;
  const text = JSON.stringify(value, (_key, item) => {
    if (typeof item !== "bigint") return item;
    mark ??= unguessable();
    return mark + item;
  });
  return mark === undefined ? text : text.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
}

/** A parameter's value as text. A number past 2^53 has lost digits already, and might name another record. */
export function scalarText(value: unknown): string {
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) {
    throw new ToolError(`${value} is too large to be exact as a number. Give it as a string of digits.`);
  }
  if (value instanceof Date) return value.toISOString();
  return typeof value === "object" && value !== null ? stringifyJson(value) : String(value ?? "");
}

/** Text that no argument or response can be made to hold. */
export function unguessable(): string {
  return crypto.randomUUID();
}
