import { describe, expect, test } from "vitest";
import { BfastError, decode, encode } from "../../runtime/bfast/index.ts";
import { fromHex, manyKeys, plainOf, toHex } from "./samples.ts";
import vectors from "./vectors.json" with { type: "json" };

/** How the vectors spell values that JSON lacks. */
const notation = {
  $bigint: BigInt,
  $float: Number,
  $bytes: fromHex,
  $f64: (items) => Float64Array.from(items),
  $datetime: (text) => new Date(text),
  $date: (text) => new Date(text),
  $time: String,
  $uuid: String,
  $decimal: String,
  $repeat: ([text, count]) => text.repeat(count),
  $keys: manyKeys,
};

/** JavaScript has no value for these types, so they are only ever read. */
const readOnly = ["date", "time", "uuid", "decimal"];

function revive(json, spellings: object = notation) {
  return JSON.parse(JSON.stringify(json), (_, value) => {
    const [key] = Object.keys(value ?? {});
    return key?.startsWith("$") ? spellings[key](value[key]) : value;
  });
}

describe.each(vectors.valid)("$name", ({ name, value, hex, decodeOnly, plainHex }) => {
  test("decodes", () => {
    const $bigint = (text) => (Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text));
    expect(decode(fromHex(hex))).toStrictEqual(revive(value, { ...notation, $bigint }));
  });

  const expected = decodeOnly ? plainHex : hex;
  if (expected && !readOnly.includes(name)) {
    test.each([true, false])("encodes with compress: %s", (compress) => {
      expect(toHex(plainOf(encode(revive(value), { compress })))).toBe(expected);
    });
  }
});

test.each(vectors.invalid)("refuses $name", ({ hex }) => {
  expect(() => decode(fromHex(hex))).toThrow(BfastError);
});
