// The JSON forms of dates, URLs and big integers.

import { DAY_MS, dayNumber } from "./calendar.ts";

const DATE = /^(?:[+-]\d\d)?\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,12})?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?$/i;
/** No `Date` lies further from 1970. */
const FURTHEST_MS = 100_000_000 * DAY_MS;
const NO_SUCH_DAY = "There is no such day.";

/** Reading a longer number takes more than linear time. */
const BIGINT = /^-?\d{1,10000}$/;

/** The digit at a place, or a number outside 0 to 9 if there is none. */
const digit = (text: string, at: number): number => text.charCodeAt(at) - 0x30;
const twoDigits = (text: string, at: number): number => digit(text, at) * 10 + digit(text, at + 1);

/** `Date.UTC` is slower, and would take the year 99 for 1999. */
const midnightOf = (year: number, month: number, day: number): number => dayNumber(year, month, day) * DAY_MS;

/** Milliseconds since 1970, or the reason why the text is no date. JavaScript would take 30 February as a day in March. */
function readMoment(text: string): number | string {
  if (!DATE.test(text)) return "It is not ISO 8601, which writes year-month-day.";
  const yearEnd = text[4] === "-" ? 4 : 7;
  const year = yearEnd === 4 ? twoDigits(text, 0) * 100 + twoDigits(text, 2) : Number(text.slice(0, yearEnd));
  const month = twoDigits(text, yearEnd + 1);
  const day = twoDigits(text, yearEnd + 4);
  const midnight = midnightOf(year, month, day);
  if (Object.is(year, -0) || month < 1 || month > 12 || day < 1 || Math.abs(midnight) > FURTHEST_MS) return NO_SUCH_DAY;
  if (day > 28 && midnight >= midnightOf(year, month + 1, 1)) return NO_SUCH_DAY;
  if (text.length === yearEnd + 6) return midnight;
  const moment = midnight + readTime(text, yearEnd + 7);
  if (Math.abs(moment) <= FURTHEST_MS) return moment;
  return /[Z+-]/i.test(text.slice(yearEnd + 7))
    ? "There is no such time."
    : "It has no time zone: add Z or an offset such as +02:00.";
}

/** The milliseconds from midnight UTC to the time that begins at `start`. NaN if it has no zone, or is out of range. */
function readTime(text: string, start: number): number {
  const minutes = twoDigits(text, start + 3);
  const hasSeconds = text[start + 5] === ":";
  const seconds = hasSeconds ? twoDigits(text, start + 6) : 0;
  let at = start + (hasSeconds ? 8 : 5);
  let milliseconds = 0;
  if (text[at] === ".") {
    for (let place = 100; digit(text, ++at) >= 0 && digit(text, at) <= 9; place = Math.trunc(place / 10)) {
      milliseconds += digit(text, at) * place;
    }
  }
  const time = ((twoDigits(text, start) * 60 + minutes) * 60 + seconds) * 1000 + milliseconds;
  // 24:00 is the end of the day, so not even a part of a millisecond may follow it.
  const isPastDay = time >= DAY_MS && !/^24[0:.]*$/.test(text.slice(start, at));
  if (at === text.length || minutes > 59 || seconds > 59 || isPastDay) return Number.NaN;
  if (at === text.length - 1) return time;
  const zoneHours = twoDigits(text, at + 1);
  const zoneMinutes = text.length > at + 3 ? twoDigits(text, text.length - 2) : 0;
  if (zoneHours > 23 || zoneMinutes > 59) return Number.NaN;
  return time + (zoneHours * 60 + zoneMinutes) * (text[at] === "-" ? 60_000 : -60_000);
}

/** A date, or the reason why the text is none. */
export function readDate(text: string): Date | string {
  const moment = readMoment(text);
  return typeof moment === "string" ? moment : new Date(moment);
}

export const isDateText = (text: string): boolean => typeof readMoment(text) !== "string";

export function dateFault(value: unknown): string | undefined {
  const moment = typeof value === "string" && readMoment(value);
  return typeof moment === "string" ? moment : undefined;
}

export function isUrl(text: string): boolean {
  try {
    return !!new URL(text);
  } catch {
    return false;
  }
}

export const isWebUrl = (text: string): boolean => /^(https?|ftp):\/\/\S+$/i.test(text) && isUrl(text);

export const isBigintText = (text: string): boolean => BIGINT.test(text);

/** A larger JSON number has already lost digits. */
export const integerAsText = (value: unknown): unknown => (Number.isSafeInteger(value) ? String(value) : value);
