import { corrupt } from "../errors.ts";
import { viewOf } from "../scratch.ts";
import { LONG_LENGTH, MIN_MATCH, SHORT_COPY } from "./block.ts";

/** Checks a whole block and returns the length of its output, with no memory allocated. */
export function measureBlock(block: Uint8Array): number {
  let total = 0;
  for (let at = 0; at < block.length; ) {
    const token = block[at++] as number;
    let literals = token >> 4;
    if (literals === LONG_LENGTH) {
      literals = readLongLength(block, at);
      at += longLengthBytes(literals);
    }
    at += literals;
    total += literals;
    if (at === block.length) return total;
    if (at + 2 > block.length) break;

    const offset = (block[at] as number) | ((block[at + 1] as number) << 8);
    if (offset === 0 || offset > total) throw corrupt("an LZ4 match points outside the data");
    at += 2;
    let match = token & LONG_LENGTH;
    if (match === LONG_LENGTH) {
      match = readLongLength(block, at);
      at += longLengthBytes(match);
    }
    total += match + MIN_MATCH;
  }
  throw corrupt("an LZ4 block is cut short");
}

/** The output of a measured block that has no matches, as a view of that block. */
export function storedLiterals(block: Uint8Array, outputLength: number): Uint8Array | undefined {
  const first = (block[0] as number) >> 4;
  const literals = first === LONG_LENGTH ? readLongLength(block, 1) : first;
  return literals === outputLength ? block.subarray(block.length - literals) : undefined;
}

/** Fills `output`, whose length `measureBlock` gave for this block. */
export function decompressBlock(block: Uint8Array, output: Uint8Array): void {
  const view = viewOf(output);
  let written = 0;
  for (let at = 0; ; ) {
    const token = block[at++] as number;
    let literals = token >> 4;
    if (literals === LONG_LENGTH) {
      literals = readLongLength(block, at);
      at += longLengthBytes(literals);
    }
    if (literals > SHORT_COPY) output.set(block.subarray(at, at + literals), written);
    else for (let i = 0; i < literals; i++) output[written + i] = block[at + i] as number;
    at += literals;
    written += literals;
    if (at >= block.length) return;

    const offset = (block[at] as number) | ((block[at + 1] as number) << 8);
    at += 2;
    let match = token & LONG_LENGTH;
    if (match === LONG_LENGTH) {
      match = readLongLength(block, at);
      at += longLengthBytes(match);
    }
    const end = written + match + MIN_MATCH;
    if (match > SHORT_COPY) {
      copyLongMatch(output, written - offset, written, end);
    } else if (offset >= 4 && end + 3 <= output.length) {
      // The last word may run past the match, into bytes that the next sequence writes again.
      for (let to = written; to < end; to += 4) view.setInt32(to, view.getInt32(to - offset, true), true);
    } else {
      for (let to = written; to < end; to++) output[to] = output[to - offset] as number;
    }
    written = end;
  }
}

/** A match that overlaps its source repeats it, so each pass can copy twice as much as the last. */
function copyLongMatch(output: Uint8Array, source: number, start: number, end: number): void {
  for (let at = start; at < end; ) {
    const length = Math.min(at - source, end - at);
    output.copyWithin(at, source, source + length);
    at += length;
  }
}

function readLongLength(block: Uint8Array, start: number): number {
  for (let at = start; at < block.length; at++) {
    const byte = block[at] as number;
    if (byte !== 255) return LONG_LENGTH + 255 * (at - start) + byte;
  }
  throw corrupt("an LZ4 block is cut short");
}

function longLengthBytes(length: number): number {
  return 1 + (((length - LONG_LENGTH) / 255) | 0);
}
