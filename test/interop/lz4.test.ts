// Needs python3 and liblz4 (Debian's liblz4-1).

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { encode } from "../../runtime/bfast/index.ts";
import { blockInputs, compress, decompress, largeBlockInputs, noise, plainOf, rows, seeded } from "../bfast/samples.ts";

const toBase64 = (bytes) => Buffer.from(bytes).toString("base64");

function liblz4(jobs) {
  const script = fileURLToPath(new URL("./liblz4.py", import.meta.url));
  const input = JSON.stringify(jobs.map((job) => ({ ...job, data: toBase64(job.data) })));
  return JSON.parse(execFileSync("python3", [script], { input, encoding: "utf8", maxBuffer: 2 ** 28 }));
}

/** The indexes of the outputs that differ, as the outputs themselves are too long to show. */
function differences(outputs, expected) {
  return expected.flatMap((bytes, index) => (outputs[index] === toBase64(bytes) ? [] : [index]));
}

const runs = Array.from({ length: 300 }, (_, length) => new Uint8Array(length));
const inputs = [...runs, ...fc.sample(blockInputs, { ...seeded, numRuns: 1000 }), ...largeBlockInputs()];

// Given no room to spare, liblz4 also enforces the rules for the end of a block.
test("liblz4 reads our blocks", () => {
  const jobs = inputs.map((input) => ({ action: "decompress", data: compress(input), length: input.length }));
  expect(differences(liblz4(jobs), inputs)).toEqual([]);
});

test.each(["compress", "compressHigh"])("we read the blocks of liblz4's %s", (action) => {
  const blocks = liblz4(inputs.map((data) => ({ action, data })));
  const outputs = blocks.map((block) => toBase64(decompress(Buffer.from(block, "base64"))));
  expect(differences(outputs, inputs)).toEqual([]);
});

test("liblz4 unwraps our packets, compressed or only stored", () => {
  const stored = [0, 3, 4, 5, 258, 259, 260, 17_975, 100_000].map((length) => noise(length));
  const packets = [rows(5000), "a".repeat(17_975), ...stored].map((value) => Buffer.from(encode(value)));
  const jobs = packets.map((data) => ({ action: "decompress", data: data.subarray(4), length: data.readUInt32LE() }));
  expect(differences(liblz4(jobs), packets.map(plainOf))).toEqual([]);
});

test("a table shrinks about as well as with liblz4", () => {
  const data = encode(rows(10_000), { compress: false });
  const [block] = liblz4([{ action: "compress", data }]);
  expect(compress(data).length).toBeLessThan(Buffer.from(block, "base64").length * 1.1);
});
