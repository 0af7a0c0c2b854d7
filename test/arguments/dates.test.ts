import fc from "fast-check";
import { expect, test } from "vitest";
import { readDate } from "../../runtime/values/rich.ts";

const RUNS = { seed: 8601, numRuns: 1000 };
const twoDigits = (number: number) => `${number}`.padStart(2, "0");

test("every date is read back from its text", () => {
  fc.assert(
    fc.property(fc.date({ noInvalidDate: true }), (date) => {
      expect(readDate(date.toISOString())).toEqual(date);
    }),
    RUNS,
  );
});

test("a day exists if the calendar has it, in any zone", () => {
  const days = fc.tuple(fc.nat(9999), fc.integer({ min: 1, max: 12 }), fc.integer({ min: 27, max: 31 }));
  const zones = fc.tuple(fc.constantFrom("+", "-"), fc.nat(23), fc.nat(59));
  fc.assert(
    fc.property(days, zones, ([year, month, day], [sign, hours, minutes]) => {
      const date = `${`${year}`.padStart(4, "0")}-${twoDigits(month)}-${day}`;
      const text = `${date}T10:20:30.4${sign}${twoDigits(hours)}:${twoDigits(minutes)}`;
      expect(readDate(text)).toEqual(new Date(date).getUTCDate() === day ? new Date(text) : "There is no such day.");
    }),
    RUNS,
  );
});

test.each([
  ["0099-01-01", "0099-01-01T00:00:00.000Z"],
  ["2000-02-29 10:20z", "2000-02-29T10:20:00.000Z"],
  ["2026-03-01t10:20:30.123999+02", "2026-03-01T08:20:30.123Z"],
  ["2026-03-01T10:20-0530", "2026-03-01T15:50:00.000Z"],
  ["2026-12-31T24:00Z", "2027-01-01T00:00:00.000Z"],
])("%s is %s", (text, moment) => {
  expect(readDate(text)).toEqual(new Date(moment));
});

test.each([
  [
    "no such day",
    ["1900-02-29", "2026-13-01", "2026-00-10", "2026-12-32", "2026-01-00", "-000000-01-01", "+275760-09-14"],
  ],
  ["no such time", ["2026-03-01T24:01Z", "2026-03-01T10:60Z", "2026-03-01T10:00:60Z", "2026-03-01T10:00+24:00"]],
  ["no such time", ["2026-03-01T24:00:00.001Z", "2026-03-01T24:00:00.000001Z", "2026-03-01T25:00Z"]],
  ["no time zone", ["2026-03-01T10:00", "2026-03-01 10:00:00.5"]],
])("says %s", (reason, texts) => {
  for (const text of texts) expect(readDate(text)).toContain(reason);
});
