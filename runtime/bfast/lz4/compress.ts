import { viewOf } from "../scratch.ts";
import { LONG_LENGTH, MAX_OFFSET, MIN_MATCH, SHORT_COPY } from "./block.ts";

// The format's rules for the end of a block.
const LAST_LITERALS = 5;
const LAST_MATCH_START = 12;

const MAX_HASH_BITS = 13;
/** The search takes longer steps after each 2^6 misses in a row. */
const MISS_SHIFT = 6;

// Measurements often have many matches that save nothing. After a stretch that hardly shrank the search leaps
// ahead, and twice as far each time in a row.
const STRETCH = 4096;
const POOR_RATIO = 7 / 8;
const LONGEST_LEAP = 128 * 1024;

let lastSeen: Int32Array | undefined;

export function maxBlockLength(length: number): number {
  return length + Math.ceil(length / 255) + 16;
}

export function storedBlockLength(length: number): number {
  return 1 + (length < LONG_LENGTH ? 0 : 1 + Math.floor((length - LONG_LENGTH) / 255)) + length;
}

/** Writes a block of literals alone at `start`, and returns where it ends. */
export function storeBlock(input: Uint8Array, output: Uint8Array, start: number): number {
  return writeLiterals(input, 0, input.length, output, start);
}

/** Writes a block at `start`, where `maxBlockLength` bytes must be free, and returns where it ends. */
export function compressBlock(input: Uint8Array, output: Uint8Array, start: number): number {
  const view = viewOf(input);
  const hashBits = Math.max(4, Math.min(MAX_HASH_BITS, 32 - Math.clz32(input.length)));
  lastSeen ??= new Int32Array(1 << MAX_HASH_BITS);
  const table = lastSeen.fill(0, 0, 1 << hashBits);
  const lastStart = input.length - LAST_MATCH_START;
  const lastEnd = input.length - LAST_LITERALS;

  let written = start;
  let literalsFrom = 0;
  let misses = 0;
  let stretchFrom = 0;
  let stretchWritten = start;
  let leap = STRETCH;

  for (let at = 1; at <= lastStart; ) {
    const word = view.getInt32(at, true);
    const slot = hash(word, view.getUint16(at + 4, true)) >>> (32 - hashBits);
    const candidate = table[slot] as number;
    const offset = at - candidate;
    table[slot] = at;
    if (offset > MAX_OFFSET || view.getInt32(candidate, true) !== word) {
      at += 1 + (misses++ >> MISS_SHIFT);
      continue;
    }

    let end = at + MIN_MATCH;
    while (end + 4 <= lastEnd && view.getInt32(end, true) === view.getInt32(end - offset, true)) end += 4;
    while (end < lastEnd && input[end] === input[end - offset]) end++;
    while (at > literalsFrom && at > offset && input[at - 1] === input[at - 1 - offset]) at--;

    const token = written;
    written = writeLiterals(input, literalsFrom, at, output, token);
    written = writeMatch(offset, end - at - MIN_MATCH, output, token, written);
    at = literalsFrom = end;
    misses = 0;

    if (at - stretchFrom >= STRETCH) {
      const poor = written - stretchWritten > (at - stretchFrom) * POOR_RATIO;
      const skipped = poor ? leap : 0;
      leap = poor ? Math.min(leap * 2, LONGEST_LEAP) : STRETCH;
      at += skipped;
      stretchFrom = at;
      stretchWritten = written + skipped;
    }
  }
  return writeLiterals(input, literalsFrom, input.length, output, written);
}

/** Hashes six bytes, not four: packets are full of small u32s, which alone would point at poor matches. */
function hash(word: number, next: number): number {
  return Math.imul(word ^ Math.imul(next, 0x85ebca6b), 0x9e3779b1);
}

function writeLiterals(input: Uint8Array, from: number, to: number, output: Uint8Array, token: number): number {
  const length = to - from;
  output[token] = Math.min(length, LONG_LENGTH) << 4;
  const at = length < LONG_LENGTH ? token + 1 : writeLongLength(length, output, token + 1);
  if (length > SHORT_COPY) output.set(input.subarray(from, to), at);
  else for (let i = 0; i < length; i++) output[at + i] = input[from + i] as number;
  return at + length;
}

function writeMatch(offset: number, length: number, output: Uint8Array, token: number, at: number): number {
  output[token] = (output[token] as number) | Math.min(length, LONG_LENGTH);
  output[at] = offset;
  output[at + 1] = offset >> 8;
  return length < LONG_LENGTH ? at + 2 : writeLongLength(length, output, at + 2);
}

function writeLongLength(length: number, output: Uint8Array, start: number): number {
  let at = start;
  let rest = length - LONG_LENGTH;
  for (; rest >= 255; rest -= 255) output[at++] = 255;
  output[at] = rest;
  return at + 1;
}
