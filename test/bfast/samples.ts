import fc from "fast-check";
import { compressBlock, maxBlockLength } from "../../runtime/bfast/lz4/compress.ts";
import { decompressBlock, measureBlock } from "../../runtime/bfast/lz4/decompress.ts";
import { unwrap } from "../../runtime/bfast/unwrap.ts";

export const seeded = { seed: 17_986, numRuns: 300 };

export const fromHex = (hex) => new Uint8Array(Buffer.from(hex.replaceAll(" ", ""), "hex"));
export const toHex = (bytes) => Buffer.from(bytes).toString("hex");
export const isPlain = (packet) => packet[0] === 0x42 && packet[1] === 0x46;
export const plainOf = (packet) => unwrap(packet, Number.POSITIVE_INFINITY);

export function u32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes.toString("hex");
}

export function noise(length, seed = 1) {
  let state = seed | 1;
  return Uint8Array.from({ length }, () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    return state >>> 24;
  });
}

export function nested(depth, innermost: unknown = 1) {
  let value = innermost;
  for (let level = 1; level < depth; level++) value = level % 2 ? [value] : { a: value };
  return value;
}

export function manyKeys(count) {
  return Object.fromEntries(Array.from({ length: count }, (_, i) => [`k${i}`, i % 8]));
}

export function rows(count) {
  return Array.from({ length: count }, (_, id) => ({ id, name: `sensor-${id % 50}`, value: id / 8, ok: id % 3 > 0 }));
}

export function compress(input) {
  const output = new Uint8Array(maxBlockLength(input.length));
  return output.subarray(0, compressBlock(input, output, 0));
}

export function decompress(block) {
  const output = new Uint8Array(measureBlock(block));
  decompressBlock(block, output);
  return output;
}

/** Noise, runs and repeats, at the lengths where a block's encoding changes. */
export const blockInputs = fc
  .array(
    fc.record({
      length: fc.oneof(fc.nat(40), fc.integer({ min: 260, max: 280 }), fc.nat(6000)),
      period: fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 6000 })),
      seed: fc.nat(5),
    }),
    { maxLength: 8 },
  )
  .map((pieces) => {
    const parts = pieces.map(({ length, period, seed }) => Buffer.alloc(length, noise(period, seed)));
    return new Uint8Array(Buffer.concat(parts));
  });

/** Inputs that reach the longest offset, and the leaps over data that does not shrink. */
export function largeBlockInputs() {
  const text = Buffer.from(JSON.stringify(rows(3000)));
  const echo = (distance) => Buffer.concat([noise(99), Buffer.alloc(distance - 99), noise(99), noise(20, 7)]);
  const faintlyRegular = noise(400_000).map((byte, i) => (i % 64 < 7 ? 0 : byte));
  return [
    text,
    Buffer.alloc(300_000),
    echo(65_535),
    echo(65_536),
    Buffer.concat([faintlyRegular, text, noise(70_000)]),
  ];
}

const key = fc.oneof(fc.string({ unit: "binary", maxLength: 6 }), fc.constantFrom("__proto__", "id", "toJSON", "7"));

/** Values that come back exactly as they went in. */
export const values = fc.letrec((tie) => ({
  value: fc.oneof(
    { depthSize: "small" },
    fc.constant(null),
    fc.boolean(),
    fc.integer({ min: -9, max: 17 }),
    fc.maxSafeInteger(),
    fc.double(),
    fc.bigInt({ min: 2n ** 53n, max: 2n ** 63n - 1n }),
    fc.bigInt({ min: -(2n ** 63n), max: -(2n ** 53n) }),
    fc.string({ maxLength: 80, size: "max" }),
    fc.string({ unit: "binary" }),
    fc.date({ min: new Date("0001-01-01T00:00:00Z"), max: new Date("9999-12-31T23:59:59.999Z"), noInvalidDate: true }),
    fc.uint8Array(),
    fc.float64Array(),
    { weight: 6, arbitrary: fc.array(tie("value")) },
    { weight: 6, arbitrary: fc.array(fc.tuple(key, tie("value"))).map(Object.fromEntries) },
  ),
})).value;
