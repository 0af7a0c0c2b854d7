// How much of the heap a text takes, and the values that it parses to. The figures are V8's on 64 bits, rounded up.

import type { Outcome } from "../values/contract.ts";
import { isLatin1 } from "./limits.ts";

/** No JSON takes more for each of its characters, text included. `{"34":0}` comes nearest. */
export const MOST_BYTES_PER_CHARACTER = 64;

const CONTAINER_BYTES = 56;
/** A place in an array or an object, and a boxed number. */
const MEMBER_BYTES = 24;
const STRING_BYTES = 8;
/** For a key that makes a new hidden class. */
const NEW_KEY_BYTES = 128;
/** A key that is a number gets an array with room for all before it. */
const INDEX_KEY_BYTES = 320;
const INDEX_KEY = /^[\d\\]/;
/** V8 too shares only so many hidden classes. */
const MAX_SHAPES = 1024;

/** For the keys that an object has so far, the keys that have been seen to follow. */
type Shape = Map<string, Shape>;

export function textBytes(text: string): number {
  return isLatin1(text) ? text.length : text.length * 2;
}

export function outcomeBytes(outcome: Outcome): number {
  return outcome.encoded ? outcome.bytes : textBytes(outcome.members) + textBytes(outcome.structured ?? "");
}

/** The bytes of a JSON text and its parsed value together, found without parsing it. */
export function jsonBytes(text: string): number {
  const empty: Shape = new Map();
  const outer: (Shape | undefined)[] = [];
  let shape: Shape | undefined;
  let shapes = 0;
  let stringStart = 0;
  let stringEnd = 0;
  // One escape can make a whole string take two bytes a character.
  let bytes = textBytes(text) + (text.includes("\\u") ? text.length * 2 : textBytes(text));
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      stringStart = at + 1;
      stringEnd = endOfString(text, stringStart);
      at = stringEnd;
      bytes += STRING_BYTES;
    } else if (character === ",") {
      bytes += MEMBER_BYTES;
    } else if (character === "[") {
      bytes += CONTAINER_BYTES;
    } else if (character === "{") {
      bytes += CONTAINER_BYTES;
      if (outer.length < MAX_SHAPES) outer.push(shape);
      shape = empty;
    } else if (character === "}") {
      shape = outer.pop();
    } else if (character === ":") {
      const key = text.slice(stringStart, stringEnd);
      let next = shape?.get(key);
      if (next === undefined) {
        const isIndex = INDEX_KEY.test(key);
        bytes += isIndex ? INDEX_KEY_BYTES : NEW_KEY_BYTES;
        if (!isIndex && shapes++ < MAX_SHAPES) {
          next = new Map();
          shape?.set(key, next);
        }
      }
      shape = next;
    }
  }
  return bytes;
}

/** The place of the quote that ends a JSON string, whose first character is at `start`. */
export function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return text.length;
}
