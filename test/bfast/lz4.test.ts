import fc from "fast-check";
import { expect, test } from "vitest";
import { maxBlockLength } from "../../runtime/bfast/lz4/compress.ts";
import { blockInputs, compress, decompress, largeBlockInputs, noise, rows, seeded } from "./samples.ts";

function expectRoundTrip(input) {
  const block = compress(input);
  expect(block.length).toBeLessThan(maxBlockLength(input.length));
  expect(Buffer.compare(decompress(block), input)).toBe(0);
}

test("a block gives back its input", () => {
  fc.assert(fc.property(blockInputs, expectRoundTrip), seeded);
  for (const input of largeBlockInputs()) expectRoundTrip(input);
});

test("data that shrinks is still found after data that does not", () => {
  const text = Buffer.from(JSON.stringify(rows(20_000)));
  const block = compress(Buffer.concat([noise(500_000), text]));
  expect(block.length - 500_000).toBeLessThan(text.length / 2);
});
