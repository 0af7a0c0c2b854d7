// Gregorian dates as days since 1970-01-01. `Date` does the same through calls that cost more than a whole row.
// Years start in March here, so that a leap day comes last, and every five months have 153 days.

export const DAY_MS = 86_400_000;
const DAYS_BEFORE_1970 = 719_468;

interface CalendarDate {
  year: number;
  month: number;
  day: number;
}

function daysBeforeYear(year: number): number {
  return year * 365 + Math.floor(year / 4) - Math.floor(year / 100) + Math.floor(year / 400);
}

function daysBeforeMonth(monthsSinceMarch: number): number {
  return ((monthsSinceMarch * 153 + 2) / 5) | 0;
}

/** `month` counts from 1, and may be 13. */
export function dayNumber(year: number, month: number, day: number): number {
  const isEarly = month < 3;
  const start = daysBeforeYear(isEarly ? year - 1 : year) + daysBeforeMonth(isEarly ? month + 9 : month - 3);
  return start + day - 1 - DAYS_BEFORE_1970;
}

export function calendarDate(days: number): CalendarDate {
  const total = days + DAYS_BEFORE_1970;
  let year = Math.floor((total + 2) / 365.2425);
  if (daysBeforeYear(year) > total) year -= 1;
  const dayOfYear = total - daysBeforeYear(year);
  const months = ((dayOfYear * 5 + 2) / 153) | 0;
  const isEarly = months >= 10;
  const day = dayOfYear - daysBeforeMonth(months) + 1;
  return { year: isEarly ? year + 1 : year, month: isEarly ? months - 9 : months + 3, day };
}
