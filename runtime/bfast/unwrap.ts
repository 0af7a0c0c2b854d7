// Takes a packet out of its LZ4 wrapping. Nothing is allocated until the blocks have proved the declared lengths.

import { BfastError, corrupt } from "./errors.ts";
import { HEADER_BYTES, MAGIC, VERSION } from "./format.ts";
import { decompressBlock, measureBlock, storedLiterals } from "./lz4/decompress.ts";
import { viewOf } from "./scratch.ts";

/** The result may be a view of `data`. */
export function unwrap(data: Uint8Array, maxBytes: number): Uint8Array {
  if (data.length <= HEADER_BYTES) throw corrupt(`it is cut short at ${data.length} bytes`);
  const length = declaredLength(data);
  if (length > maxBytes) {
    throw new BfastError(`The B-FAST packet declares ${length} bytes, past the limit of ${maxBytes} (maxBytes).`);
  }
  if (isPlain(data)) return data;
  // In the single form these two bytes are part of "BF" or of a long length, and in the chunked form of a small count.
  return data[6] === 0 && data[7] === 0 ? joinChunks(data, length) : unwrapSingle(data.subarray(4), length);
}

export function declaredLength(data: Uint8Array): number {
  return isPlain(data) ? data.length : viewOf(data).getUint32(0, true);
}

function isPlain(data: Uint8Array): boolean {
  return data[0] === (MAGIC & 0xff) && data[1] === MAGIC >> 8 && data[3] === VERSION;
}

function unwrapSingle(block: Uint8Array, length: number): Uint8Array {
  checkLength(length, measureBlock(block));
  const literals = storedLiterals(block, length);
  if (literals) return literals;
  const packet = new Uint8Array(length);
  decompressBlock(block, packet);
  return packet;
}

function joinChunks(data: Uint8Array, length: number): Uint8Array {
  let total = 0;
  for (const chunk of chunksOf(data)) {
    checkLength(chunk.length, measureBlock(chunk.block));
    total += chunk.length;
  }
  checkLength(length, total);

  const packet = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunksOf(data)) {
    decompressBlock(chunk.block, packet.subarray(at, at + chunk.length));
    at += chunk.length;
  }
  return packet;
}

function* chunksOf(data: Uint8Array): Generator<{ length: number; block: Uint8Array }> {
  const view = viewOf(data);
  let at = 8;
  for (let left = view.getUint32(4, true); left > 0; left--) {
    const size = at + 4 <= data.length ? view.getUint32(at, true) : 0;
    const end = at + 4 + size;
    if (size < 4 || end > data.length) throw corrupt(`the LZ4 chunk at byte ${at} is cut short`);
    yield { length: view.getUint32(at + 4, true), block: data.subarray(at + 8, end) };
    at = end;
  }
  if (at !== data.length) throw corrupt(`${data.length - at} bytes follow the last LZ4 chunk`);
}

function checkLength(declared: number, actual: number): void {
  if (declared !== actual) throw corrupt(`it declares ${declared} bytes, but its LZ4 data holds ${actual}`);
}
