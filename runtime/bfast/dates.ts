// Dates go digit by digit, since `toISOString` and `Date.parse` would take most of the time of a table with dates.

import { calendarDate, DAY_MS, dayNumber } from "../values/calendar.ts";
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

/** The length of `2024-01-15T10:30:00.123+00:00`. Python before 3.11 reads no `Z`, and only 0, 3 or 6 fraction digits. */
export const DATE_TIME_BYTES = 29;

export function writeDateTime(date: Date, bytes: Uint8Array, at: number): void {
  const moment = date.getTime();
  if (Number.isNaN(moment)) fault("is an invalid Date");
  const days = Math.floor(moment / DAY_MS);
  const { year, month, day } = calendarDate(days);
  if (year < 1 || year > 9999) fault("is a Date outside B-FAST's years 1 to 9999");
  const time = (moment - days * DAY_MS) | 0;

  writePair((year / 100) | 0, bytes, at);
  writeField(year % 100, MINUS, bytes, at + 2);
  writeField(month, MINUS, bytes, at + 5);
  writeField(day, LETTER_T, bytes, at + 8);
  writeField((time / 3_600_000) | 0, COLON, bytes, at + 11);
  writeField(((time / 60_000) | 0) % 60, COLON, bytes, at + 14);
  writeField(((time / 1000) | 0) % 60, DOT, bytes, at + 17);
  bytes[at + 20] = ZERO + (((time % 1000) / 100) | 0);
  writeField(time % 100, PLUS, bytes, at + 21);
  writeField(0, COLON, bytes, at + 24);
  writePair(0, bytes, at + 27);
}

function writeField(value: number, separator: number, bytes: Uint8Array, at: number): void {
  writePair(value, bytes, at);
  bytes[at + 2] = separator;
}

function writePair(value: number, bytes: Uint8Array, at: number): void {
  bytes[at] = ZERO + ((value / 10) | 0);
  bytes[at + 1] = ZERO + (value % 10);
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
  const year = readPair(bytes, at, 99) * 100 + readPair(bytes, at + 2, 99);
  const month = readPair(bytes, at + 5, 12);
  const day = readPair(bytes, at + 8, 31);
  const days = dayNumber(year, month, day);
  const exists = month > 0 && day > 0 && (day <= 28 || days < dayNumber(year, month + 1, 1));
  return exists ? days * DAY_MS : Number.NaN;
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
