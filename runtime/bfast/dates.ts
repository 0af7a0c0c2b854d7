// Dates go digit by digit, since `toISOString` and `Date.parse` would take most of the time of a table with dates.

import { fault } from "../values/write.ts";
import { corrupt } from "./errors.ts";

const ZERO = 0x30;
const MINUS = 0x2d;
const PLUS = 0x2b;
const COLON = 0x3a;
const DOT = 0x2e;
const SPACE = 0x20;
const LETTER_T = 0x54;
const LETTER_Z = 0x5a;

const DAY_MS = 86_400_000;
/** The Gregorian calendar repeats after 400 years. */
const CALENDAR_CYCLE_MS = 146_097 * DAY_MS;

/** Python before 3.11 reads neither `Z` nor other than 0, 3 or 6 fraction digits. */
const LAYOUT = "0000-00-00T00:00:00.000+00:00";
export const DATE_TIME_BYTES = 29;

export function writeDateTime(date: Date, bytes: Uint8Array, at: number): void {
  const year = date.getUTCFullYear();
  if (Number.isNaN(year)) fault("is an invalid Date");
  if (year < 1 || year > 9999) fault("is a Date outside B-FAST's years 1 to 9999");
  for (let i = 0; i < DATE_TIME_BYTES; i++) bytes[at + i] = LAYOUT.charCodeAt(i);
  writeDigits(year, bytes, at + 3);
  writeDigits(date.getUTCMonth() + 1, bytes, at + 6);
  writeDigits(date.getUTCDate(), bytes, at + 9);
  const time = (((date.getTime() % DAY_MS) + DAY_MS) % DAY_MS) | 0;
  writeDigits((time / 3_600_000) | 0, bytes, at + 12);
  writeDigits(((time / 60_000) | 0) % 60, bytes, at + 15);
  writeDigits(((time / 1000) | 0) % 60, bytes, at + 18);
  writeDigits(time % 1000, bytes, at + 22);
}

function writeDigits(value: number, bytes: Uint8Array, last: number): void {
  for (let rest = value, at = last; rest > 0; rest = (rest / 10) | 0) bytes[at--] = ZERO + (rest % 10);
}

/** Reads an ISO 8601 date or date-time. One with no offset is UTC, so that it means the same on every machine. */
export function readDate(bytes: Uint8Array, start: number, end: number): Date {
  const day = end - start >= 10 ? readDay(bytes, start) : Number.NaN;
  const time = day + (end - start > 10 ? readTimeOfDay(bytes, start + 10, end) : 0);
  if (Number.isNaN(time)) throw corrupt(`the text at byte ${start} is not an ISO 8601 date`);
  return new Date(time);
}

// The readers below give NaN for bad text, which the sums carry upward.

function readDay(bytes: Uint8Array, at: number): number {
  if (bytes[at + 4] !== MINUS || bytes[at + 7] !== MINUS) return Number.NaN;
  // `Date.UTC` takes years below 100 for the 1900s.
  const year = readPair(bytes, at, 99) * 100 + readPair(bytes, at + 2, 99) + 400;
  const month = readPair(bytes, at + 5, 12);
  const day = readPair(bytes, at + 8, 31);
  const time = Date.UTC(year, month - 1, day);
  const exists = month > 0 && day > 0 && (day <= 28 || time < Date.UTC(year, month, 1));
  return exists ? time - CALENDAR_CYCLE_MS : Number.NaN;
}

function readTimeOfDay(bytes: Uint8Array, start: number, end: number): number {
  if (end - start < 9 || (bytes[start] !== LETTER_T && bytes[start] !== SPACE)) return Number.NaN;
  let time = readClock(bytes, start + 1, true);
  let at = start + 9;
  if (at < end && bytes[at] === DOT) {
    at += 1;
    for (let weight = 100; at < end && digitAt(bytes, at) >= 0; weight = (weight / 10) | 0) {
      time += digitAt(bytes, at++) * weight;
    }
  }
  return time - readOffset(bytes, at, end);
}

function readOffset(bytes: Uint8Array, at: number, end: number): number {
  const length = end - at;
  const sign = bytes[at];
  if (length === 0 || (length === 1 && sign === LETTER_Z)) return 0;
  if ((length !== 6 && length !== 9) || (sign !== PLUS && sign !== MINUS)) return Number.NaN;
  return readClock(bytes, at + 1, length === 9) * (sign === PLUS ? 1 : -1);
}

function readClock(bytes: Uint8Array, at: number, withSeconds: boolean): number {
  if (bytes[at + 2] !== COLON || (withSeconds && bytes[at + 5] !== COLON)) return Number.NaN;
  const minutes = readPair(bytes, at, 23) * 60 + readPair(bytes, at + 3, 59);
  return (minutes * 60 + (withSeconds ? readPair(bytes, at + 6, 59) : 0)) * 1000;
}

function readPair(bytes: Uint8Array, at: number, maximum: number): number {
  const tens = digitAt(bytes, at);
  const ones = digitAt(bytes, at + 1);
  const value = tens * 10 + ones;
  return tens >= 0 && ones >= 0 && value <= maximum ? value : Number.NaN;
}

function digitAt(bytes: Uint8Array, at: number): number {
  const digit = (bytes[at] as number) - ZERO;
  return digit >= 0 && digit <= 9 ? digit : -1;
}
