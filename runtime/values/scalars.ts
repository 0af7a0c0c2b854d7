// Writers of values that have no parts.

import { calendarDate, DAY_MS } from "./calendar.ts";
import type { Outcome } from "./contract.ts";
import { putNumber } from "./numbers.ts";
import {
  closeObject,
  nextName,
  openObject,
  present,
  putByte,
  putDigits,
  putQuote,
  putString,
  putWord,
  reserve,
} from "./output.ts";
import type { Key } from "./path.ts";
import { asBoolean, asDate, mismatch, notANumber } from "./write.ts";

const MINUS = 0x2d;
const DOT = 0x2e;
const COLON = 0x3a;
/** Four letters in a word, the first in its low byte. */
const TRUE = 0x65757274;
const FALS = 0x736c6166;
const NULL = 0x6c6c756e;

export function writeString(value: unknown, key?: Key): void {
  if (typeof value !== "string") mismatch(value, "a string", key);
  putString(value);
}

export function writeBoolean(value: unknown, key?: Key): void {
  reserve();
  const isTrue = asBoolean(value, key);
  putWord(isTrue ? TRUE : FALS, 4);
  putWord(0x65, isTrue ? 0 : 1);
}

/** For a value that has been checked: a string, a number, a boolean, or nothing. */
export function writeScalar(value: unknown): void {
  if (typeof value === "string") putString(value);
  else if (typeof value === "number") writeNumber(value);
  else if (typeof value === "boolean") writeBoolean(value);
  else {
    reserve();
    putWord(NULL, 4);
  }
}

/** The result for an object that has been checked, given as each key followed by its value. */
export function presentScalars(...entries: unknown[]): Outcome {
  return present(writeEntries, entries);
}

function writeEntries(entries: unknown[]): void {
  openObject();
  for (let at = 0; at < entries.length; at += 2) {
    const value = entries[at + 1];
    nextName(entries[at] as string);
    if (value instanceof Date) writeDate(value);
    else writeScalar(value);
  }
  closeObject();
}

export function writeNumber(value: unknown, key?: Key): void {
  if (!Number.isFinite(value)) notANumber(value, key);
  putNumber(value as number);
}

export function writeDate(value: unknown, key?: Key): void {
  const date = asDate(value, key);
  const time = date.getTime();
  const days = Math.floor(time / DAY_MS);
  const { year, month, day } = calendarDate(days);
  // A subclass may add its time zone.
  if (year < 0 || year > 9999 || date.toISOString !== Date.prototype.toISOString) {
    putString(date.toISOString());
    return;
  }
  const ms = (time - days * DAY_MS) | 0;
  reserve();
  putQuote();
  putField(year, 4, MINUS);
  putField(month, 2, MINUS);
  putField(day, 2, 0x54);
  putField(ms / 3_600_000, 2, COLON);
  putField(((ms / 60_000) | 0) % 60, 2, COLON);
  putField(((ms / 1000) | 0) % 60, 2, DOT);
  putField(ms % 1000, 3, 0x5a);
  putQuote();
}

function putField(number: number, digits: number, after: number): void {
  putDigits(number | 0, digits);
  putByte(after);
}
