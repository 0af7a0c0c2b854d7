// What all serializers share: their faults, their guard against cycles, and results that are put together as strings.

import { BrokenValue, type TextOutcome } from "./contract.ts";
import { DECIMAL, keepsItsDigits } from "./json-text.ts";
import { DEEPEST, formatPath, isObject, type Key } from "./path.ts";

/** Writes a value's JSON to output.ts. `key` is where the value stands in its parent, for errors. */
export type Writer = (value: never, key?: Key, trail?: Trail) => void;

/** The values being written around this one, each followed by its writer. */
export type Trail = unknown[];

const NEEDS_ESCAPES = /[^ !#-[\]-\ud7ff\ue000-\uffff]/;
/** Up to this length a loop is quicker than entering the regular expression. */
const SHORT_TEXT = 16;
/** Past this length the regular expression takes longer than the escaping that it may spare. */
const LONG_TEXT = 512;

/** Collects its path on the way out, so that a sound value pays nothing for it. */
class UnwritableValue extends BrokenValue {
  keys: Key[] = [];
  problem = "";
  isMismatch = false;
}

/** Whether a part of the value was of the wrong type, rather than too large or too deep. */
export const isMismatch = (error: unknown): boolean => error instanceof UnwritableValue && error.isMismatch;

/** Adds a step to the front of a fault's path, and throws it on. */
export function within(error: unknown, key?: Key, root = "result"): never {
  if (error instanceof UnwritableValue) {
    if (key !== undefined) error.keys.unshift(key);
    error.message = `${formatPath(error.keys, root)} ${error.problem}`;
  }
  throw error;
}

export function fault(problem: string, key?: Key, isMismatch = false): never {
  return within(Object.assign(new UnwritableValue(), { problem, isMismatch }), key);
}

/** Names what came by its kind alone, since the message may go to any client. */
export function kindOf(value: unknown): string {
  if (value === undefined) return "missing";
  if (value === null || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  const kind = Array.isArray(value) ? "array" : typeof value;
  return `${/^[ao]/.test(kind) ? "an" : "a"} ${kind}`;
}

export function mismatch(value: unknown, expected: string, key?: Key, note = ""): never {
  return fault(`should be ${expected}, but is ${kindOf(value)}${note}`, key, true);
}

export function notANumber(value: unknown, key?: Key): never {
  // Other digits are converted, so the kind alone would not explain the error.
  const digits = typeof value === "string" || typeof value === "bigint" ? `${value}` : "";
  const isTooLong = DECIMAL.test(digits) && !keepsItsDigits(digits);
  return mismatch(value, "a number", key, isTooLong ? " with more digits than a number holds" : "");
}

/** For a type that asks more of a value than its kind. */
export function misfit(value: unknown, expected: string, key?: Key): never {
  return value == null ? mismatch(value, expected, key) : fault(`is not ${expected}`, key, true);
}

export function expectObject(value: unknown, key?: Key): void {
  if (!isObject(value)) mismatch(value, "an object", key);
}

/** By tag, since the first use of the global `Headers` loads all of `fetch`. */
const KEYLESS = ["Map", "Headers", "URLSearchParams", "Promise"];

/** Whether an object holds its data elsewhere than in its keys, so that it would be sent as empty. */
export function isKeyless(value: object, declared: string[] = []): boolean {
  const tag = (value as Record<symbol, string | undefined>)[Symbol.toStringTag];
  return tag !== undefined && KEYLESS.includes(tag) && !declared.some((key) => key in value);
}

export function refusePromise(value: object): void {
  if (value instanceof Promise) fault("is a promise that was not awaited");
}

export function refuseKeyless(value: object): never {
  refusePromise(value);
  return misfit(value, "a plain object");
}

/** A string, if it is short and its JSON is the string itself in quotes. */
export function plainText(value: unknown, key?: Key): string | undefined {
  if (typeof value !== "string") mismatch(value, "a string", key);
  if (value.length > SHORT_TEXT) return value.length > LONG_TEXT || NEEDS_ESCAPES.test(value) ? undefined : value;
  for (let index = 0; index < value.length; index++) {
    const unit = value.charCodeAt(index);
    if (unit < 0x20 || unit >= 0xd800 || unit === 0x22 || unit === 0x5c) return undefined;
  }
  return value;
}

/** A string's JSON. Half a surrogate pair, which would break a host's later requests, is U+FFFD. */
export function stringJson(value: unknown, key?: Key): string {
  return plainText(value, key) === undefined ? JSON.stringify((value as string).toWellFormed()) : `"${value}"`;
}

export function numberText(value: unknown, key?: Key): string {
  return Number.isFinite(value) ? `${value}` : notANumber(value, key);
}

export function asBoolean(value: unknown, key?: Key): boolean {
  return typeof value === "boolean" ? value : mismatch(value, "true or false", key);
}

export function asDate(value: unknown, key?: Key): Date {
  if (!(value instanceof Date)) mismatch(value, "a Date", key);
  return Number.isNaN(value.getTime()) ? fault("is an invalid Date", key) : value;
}

export const dateText = (value: unknown, key?: Key): string => asDate(value, key).toISOString();

/** Guards a value that may contain its own type. The writer calls `leave` when it is done. */
export function enter(trail: Trail, value: unknown, writer: Writer): void {
  for (let at = 0; at < trail.length; at += 2) {
    if (trail[at] === value && trail[at + 1] === writer) fault("contains itself (a cycle)");
  }
  if (trail.push(value, writer) > 2 * DEEPEST) fault(`is nested more than ${DEEPEST} levels deep`);
}

export function leave(trail: Trail): void {
  trail.pop();
  trail.pop();
}

/** Runs `work`, whose faults have paths that begin at `root`. */
export function rootedAt<Result>(root: string | undefined, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    return within(error, undefined, root);
  }
}

export const BEFORE_STRING = '"content":[{"type":"text","text":';
export const AFTER_STRING = "}]";

/** `json` is that of a string. */
const blockOf = (json: string): string => BEFORE_STRING + json + AFTER_STRING;

export const textBlock = (text: unknown): string => blockOf(stringJson(text));

export function presentNothing(): TextOutcome {
  return { members: '"content":[]' };
}

export function presentJson(structured: string): TextOutcome {
  return { members: blockOf(JSON.stringify(structured)), structured, isBare: true };
}
