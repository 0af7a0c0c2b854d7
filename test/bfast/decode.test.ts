import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BfastError, decode, decodeMcpResource, encode } from "../../runtime/bfast/index.ts";
import { fromHex, rows, seeded, toHex, u32, values } from "./samples.ts";
import vectors from "./vectors.json" with { type: "json" };

const HEADER = "4246 00 01 0000";
const dateTime = (text) => fromHex(`${HEADER} d1 ${u32(text.length)} ${toHex(text)}`);

const packets = fc.oneof(
  fc.tuple(values, fc.boolean()).map(([value, compress]) => encode([value, value, rows(8)], { compress })),
  fc.constantFrom(...vectors.valid.map(({ hex }) => fromHex(hex))),
);

test("a packet with changed bytes gives a value or a BfastError", () => {
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(packets, changes, (packet, edits) => {
      const changed = packet.slice();
      for (const [at, byte] of edits) changed[at % changed.length] = byte;
      try {
        decode(changed);
      } catch (error) {
        expect(error).toBeInstanceOf(BfastError);
      }
    }),
    { ...seeded, numRuns: 2000 },
  );
});

test("a packet that is cut short or runs on is refused", () => {
  fc.assert(
    fc.property(packets, fc.nat(), fc.nat(255), (packet, cut, byte) => {
      expect(() => decode(packet.subarray(0, cut % packet.length))).toThrow(BfastError);
      expect(() => decode(Uint8Array.of(...packet, byte))).toThrow(BfastError);
    }),
    seeded,
  );
});

test.each([
  ["a list", `${HEADER} 60 ffffffff 10`, /declares 4294967295 items/],
  ["a string", `${HEADER} 50 ffffffff 61`, /cut short/],
  ["bytes", `${HEADER} 80 ffffff7f 61`, /cut short/],
  ["a float array", `${HEADER} 90 00000020`, /cut short/],
  ["a key table", "4246 00 01 ffff 00", /cut short/],
  ["lists that each claim the same bytes", HEADER + `60${u32(9000)}`.repeat(100) + "10".repeat(9000), /9000 items/],
  ["a block past the limit", `ffffffff 70 ${HEADER} 10`, /past the limit/],
  ["a block within the limit", `${u32(60_000_000)} 70 ${HEADER} 10`, /declares 60000000 bytes, but .* holds 7/],
  ["a count of chunks", `${u32(60_000_000)} ffff0000`, /chunk at byte 8 is cut short/],
  ["a chunk", `${u32(60_000_000)} 01000000 0c000000 ${u32(60_000_000)} 70 ${HEADER} 10`, /holds 7/],
])("a false size of %s is refused with nothing large allocated", (_, hex, message) => {
  const before = process.memoryUsage().arrayBuffers;
  expect(() => decode(fromHex(hex))).toThrow(message);
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(1_000_000);
});

test.each([
  ["deep lists", `${HEADER}${"6001000000".repeat(128)}10`, /deeper than 128/],
  ["deep objects", `4246 00 01 0100 0161 ${"7000000000".repeat(50_000)}`, /deeper than 128/],
  ["bad UTF-8", `${HEADER} 50 02000000 c328`, /not UTF-8/],
  ["a match before the start", "0c000000 20 4246 0300 60 000000000000", /points outside/],
  ["a match at offset 0", "0c000000 20 4246 0000 60 000000000000", /points outside/],
])("refuses %s", (_, hex, message) => {
  expect(() => decode(fromHex(hex))).toThrow(message);
});

test("maxBytes limits the uncompressed size", () => {
  const packet = encode("a".repeat(989));
  expect(decode(packet, { maxBytes: 1000 })).toHaveLength(989);
  expect(() => decode(packet, { maxBytes: 999 })).toThrow(/declares 1000 bytes, past the limit of 999/);
});

test("a __proto__ key is plain data", () => {
  const value = decode<object>(encode(JSON.parse('{"__proto__":{"admin":true}}')));
  expect(Object.getPrototypeOf(value)).toBe(Object.prototype);
  expect(Object.entries(value)).toEqual([["__proto__", { admin: true }]]);
});

test("takes an ArrayBuffer or a view at any offset, and shares no memory with it", () => {
  const value = [Uint8Array.of(1, 2), Float64Array.of(0.5)];
  expect(decode(encode(value).buffer)).toStrictEqual(value);
  const shifted = Buffer.concat([Buffer.alloc(3), encode(value)]).subarray(3);
  const decoded = decode(shifted);
  shifted.fill(0);
  expect(decoded).toStrictEqual(value);
  expect(() => decode("QkYAAQAAEA==" as any)).toThrow(/use decodeMcpResource/);
});

test.each([
  ["2024-01-15T10:30:00", "2024-01-15T10:30:00.000Z"],
  ["2024-01-15 10:30:00Z", "2024-01-15T10:30:00.000Z"],
  ["2024-01-15T10:30:00.123999+05:30", "2024-01-15T05:00:00.123Z"],
  ["0099-12-31T23:00:00.5-01:00:30", "0100-01-01T00:00:30.500Z"],
])("reads the date-time %s", (text, expected) => {
  expect(decode<Date>(dateTime(text)).toISOString()).toBe(expected);
});

test.each(["", "2023-02-29", "2024-00-10", "2024-01-15T24:00:00", "2024-01-15T10:30", "2024-01-15T10:30:00+1"])(
  "refuses the date-time %j",
  (text) => {
    expect(() => decode(dateTime(text))).toThrow(/not an ISO 8601 date/);
  },
);

describe("decodeMcpResource", () => {
  const blob = "QkYAAQEAAWFwAAAAADF/";
  const contents = { uri: "data://a", mimeType: "application/x-bfast", blob };
  const item = { type: "resource", resource: contents };
  const picture = { type: "resource", resource: { uri: "file:///a.png", mimeType: "image/png", blob: "AAAA" } };

  test.each([
    ["a tool result", { content: [{ type: "text", text: "summary" }, picture, item] }],
    ["a resource result", { contents: [contents] }],
    ["a list of items", [picture, item]],
    ["a content item", item],
    ["a resource's contents", contents],
    ["a blob known by its URI", [picture, { uri: "bfast://data/output", blob }]],
    ["any other blob", { blob }],
    ["base64", blob],
  ])("reads %s", (_, source) => {
    expect(decodeMcpResource(source)).toEqual({ a: 1 });
  });

  test.each([
    ["a failed call", { isError: true, content: [{ type: "text", text: "No such sensor" }] }, /failed: No such sensor/],
    ["a result with no blob", { content: [{ type: "text", text: "a" }, null] }, /no embedded resource/],
    ["nothing", undefined, /no embedded resource/],
    ["other text", "{not base64}", /not base64/],
  ])("explains %s", (_, source, message) => {
    expect(() => decodeMcpResource(source)).toThrow(message);
  });
});
