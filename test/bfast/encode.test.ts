import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BfastError, decode, encode } from "../../runtime/bfast/index.ts";
import { isPlain, manyKeys, nested, noise, plainOf, rows, seeded, toHex, values } from "./samples.ts";

const roundTrip = (value) => decode(encode(value));

test("any value comes back as it went in", () => {
  fc.assert(
    fc.property(values, fc.boolean(), (value, compress) => {
      expect(decode(encode(value, { compress }))).toStrictEqual(value);
    }),
    { ...seeded, numRuns: 1000 },
  );
});

test.each([
  ["undefined", [undefined, { a: undefined }], [null, {}]],
  ["a method", { a: 1, b() {} }, { a: 1 }],
  ["a hole", new Array(2), [null, null]],
  ["a Map", new Map().set("a", 1).set(2, new Set([3])), { a: 1, 2: [3] }],
  ["a Buffer", Buffer.from("abc").subarray(1), Uint8Array.of(98, 99)],
  ["an ArrayBuffer", Uint8Array.of(1, 2).buffer, Uint8Array.of(1, 2)],
  ["part of a Float64Array", Float64Array.of(1, 2, 3).subarray(1, 2), Float64Array.of(2)],
  ["a Float32Array", Float32Array.of(0.5, -2), Float64Array.of(0.5, -2)],
  ["an Int16Array", Int16Array.of(-3, 4), Float64Array.of(-3, 4)],
  ["a BigInt64Array", BigInt64Array.of(1n, 2n ** 60n), [1, 2n ** 60n]],
  ["a URL", new URL("https://example.com/a"), "https://example.com/a"],
  ["what toJSON returns", { secret: 1, toJSON: () => ({ shown: 2 }) }, { shown: 2 }],
  ["a lone surrogate", "a\ud800b", "a\ufffdb"],
  ["a leading U+FEFF", "\ufeffa", "\ufeffa"],
  ["a long string", "é日😀".repeat(30_000), "é日😀".repeat(30_000)],
  [
    "values of another realm",
    runInNewContext("[new Date(5), new Map([['a', 1]]), Uint8Array.of(1), Float64Array.of(2)]"),
    [new Date(5), { a: 1 }, Uint8Array.of(1), Float64Array.of(2)],
  ],
])("writes %s", (_, value, expected) => {
  expect(roundTrip(value)).toStrictEqual(expected);
});

test("a packet stays as it is when others follow, even one made in the midst of it", () => {
  const first = encode({ before: "a", inner: { toJSON: () => encode(rows(50)) }, after: "b" });
  encode(rows(500));
  const { before, inner, after } = decode<any>(first);
  expect([before, decode(inner), after]).toEqual(["a", rows(50), "b"]);
  expect(first.buffer.byteLength).toBe(first.length);
});

test("compresses by default, unless the packet is small or does not shrink", () => {
  expect(encode(rows(1000)).length).toBeLessThan(encode(rows(1000), { compress: false }).length / 3);
  expect(isPlain(encode(rows(1000), { compress: false }))).toBe(true);
  expect(isPlain(encode("a".repeat(200)))).toBe(true);
  expect(isPlain(encode(String.fromCharCode(...noise(5000).map((byte) => byte & 0x7f))))).toBe(true);
});

describe("for the sake of other readers", () => {
  test("no key has an index that starts with the byte that ends an object", () => {
    const value = manyKeys(65_279);
    const packet = encode(value, { compress: false });
    expect(toHex(packet.subarray(4, 6))).toBe("ffff");
    expect(JSON.stringify(decode(packet))).toBe(JSON.stringify(value));
  });

  test.each([17_986, 17_986 + 65_536])('a wrapped packet of %i bytes does not start with "BF"', (length) => {
    const text = "a".repeat(length - 11);
    const bytes = noise(length - 11);
    expect(toHex(encode(text).subarray(0, 2))).toBe("4346");
    expect(toHex(encode(bytes, { compress: false }).subarray(0, 2))).toBe("4346");
    expect(encode(text, { compress: false }).length).toBe(length);
    expect(roundTrip(text)).toBe(text);
    expect(toHex(roundTrip(bytes))).toBe(toHex(bytes));
  });

  test.each([[Uint8Array.of(1)], [Float64Array.of(1)], [new Date(0)]])("%o is always wrapped in LZ4", (value) => {
    for (const compress of [true, false]) expect(isPlain(encode({ value }, { compress }))).toBe(false);
  });

  test("a date has three fraction digits and a numeric offset", () => {
    const text = Buffer.from(plainOf(encode(new Date("0001-02-03T04:05:06Z")))).toString("latin1", 11);
    expect(text).toBe("0001-02-03T04:05:06.000+00:00");
  });

  test("nesting goes to 128 levels", () => {
    expect(roundTrip(nested(128))).toEqual(nested(128));
    expect(roundTrip(nested(128, []))).toEqual(nested(128, []));
  });
});

const cycle = { next: {} };
cycle.next = cycle;

test.each([
  ["a long key", { a: [{ ["é".repeat(128)]: 1 }] }, /^value\.a\[0\]\["é+\.\.\.é+"\] .* 255 bytes/],
  ["too many keys", manyKeys(65_280), /^value\.k65279 .* 65,279 distinct keys/],
  ["deep nesting", nested(129), /128 levels/],
  ["a cycle", cycle, /^value\.next\.next.*\.\.\..* is part of a cycle/],
  ["a large bigint", { n: 2n ** 63n }, /^value\.n .* 64 bits/],
  ["a large unsigned item", BigUint64Array.of(0n, 2n ** 63n), /^value\[1\] .* 64 bits/],
  ["an invalid date", [new Date(Number.NaN)], /^value\[0\] is an invalid Date/],
  ["the year 0", new Date("0000-12-31T00:00:00Z"), /years 1 to 9999/],
  ["the year 10000", new Date("+010000-01-01T00:00:00Z"), /years 1 to 9999/],
  ["a function", { "on hit": [() => 1] }, /^value\["on hit"\]\[0\] is a function/],
  ["a promise", { rows: Promise.resolve([]) }, /^value\.rows is a Promise/],
  ["a Map with object keys", new Map([[{}, 1]]), /neither a string nor a number/],
  ["a Map whose keys collide", new Map().set(1, "a").set("1", "b"), /the same key/],
  ["a huge value", [new Uint8Array(2 ** 28)], /^value\[0\] .* 256 MiB/],
])("refuses %s, with its path", (_, value, message) => {
  expect(() => encode(value)).toThrow(
    expect.objectContaining({ constructor: BfastError, message: expect.stringMatching(message) }),
  );
});
