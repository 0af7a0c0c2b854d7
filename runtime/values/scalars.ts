// Writers of values that have no parts.

import { calendarDate } from "./calendar.ts";
import type { Outcome } from "./contract.ts";
import {
  closeObject,
  nextName,
  openObject,
  present,
  putAscii,
  putByte,
  putDigits,
  putQuote,
  putString,
  reserve,
} from "./output.ts";
import type { Key } from "./path.ts";
import { asBoolean, asDate, mismatch, notANumber } from "./write.ts";

const MINUS = 0x2d;
const DOT = 0x2e;
const COLON = 0x3a;
const DAY_MS = 86_400_000;

export function writeString(value: unknown, key?: Key): void {
  if (typeof value !== "string") mismatch(value, "a string", key);
  putString(value);
}

export function writeBoolean(value: unknown, key?: Key): void {
  reserve();
  putAscii(asBoolean(value, key) ? "true" : "false");
}

/** For a value that has been checked: a string, a number, a boolean, or nothing. */
export function writeScalar(value: unknown): void {
  if (typeof value === "string") putString(value);
  else if (typeof value === "number") writeNumber(value);
  else if (typeof value === "boolean") writeBoolean(value);
  else {
    reserve();
    putAscii("null");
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

/** For a whole number below a billion. */
function putInteger(number: number): void {
  let count = 1;
  for (let limit = 10; number >= limit; limit *= 10) count++;
  putDigits(number, count);
}

/**
 * V8 is slow to print a number. No two decimals of up to 15 digits are the same number, so where one that has up to six
 * places gives this number back, those are the digits that V8 would print.
 */
export function writeNumber(value: unknown, key?: Key): void {
  if (!Number.isFinite(value)) notANumber(value, key);
  reserve();
  if ((value as number) < 0) putByte(MINUS);
  const size = Math.abs(value as number);
  const whole = Math.floor(size);
  if (size === whole && size < 1e9) putInteger(whole | 0);
  else if (size === whole && size < 1e15) {
    const billions = Math.floor(size / 1e9);
    putInteger(billions | 0);
    putDigits(size - billions * 1e9, 9);
  } else {
    const millionths = Math.round(size * 1e6);
    if (size < 1e9 && millionths / 1e6 === size) putDecimal(whole | 0, (millionths - whole * 1e6) | 0);
    else putAscii(JSON.stringify(size));
  }
}

function putDecimal(whole: number, millionths: number): void {
  let fraction = millionths;
  let places = 6;
  for (; fraction % 10 === 0; places--) fraction = (fraction / 10) | 0;
  putInteger(whole);
  putByte(DOT);
  putDigits(fraction, places);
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
  putField(ms, 3, 0x5a);
  putQuote();
}

function putField(number: number, digits: number, after: number): void {
  putDigits(number, digits);
  putByte(after);
}
