import { expect, test } from "vitest";
import { calendarDate, dayNumber } from "../../runtime/values/calendar.ts";

test("agrees with Date on every day of a 400-year cycle", () => {
  const wrong = [];
  for (let days = -73_000; days < 74_000; days++) {
    const date = new Date(days * 86_400_000);
    const { year, month, day } = calendarDate(days);
    const agrees = year === date.getUTCFullYear() && month === date.getUTCMonth() + 1 && day === date.getUTCDate();
    if (!agrees || dayNumber(year, month, day) !== days) wrong.push(date);
  }
  expect(wrong).toEqual([]);
});
