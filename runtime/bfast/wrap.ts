// Puts a packet in B-FAST's single LZ4 form: its length as a u32, then one block.

import { compressBlock, maxBlockLength, storeBlock, storedBlockLength } from "./lz4/compress.ts";
import { Scratch, viewOf } from "./scratch.ts";

/** A smaller saving does not repay the reader's time. */
const WORTHWHILE_RATIO = 15 / 16;

const scratch = /* @__PURE__ */ new Scratch();

/** Gives `undefined` for a packet that hardly shrinks. */
export function compressed(packet: Uint8Array): Uint8Array<ArrayBuffer> | undefined {
  const output = scratch.take(4 + maxBlockLength(packet.length));
  viewOf(output).setUint32(0, packet.length, true);
  const end = compressBlock(packet, output, 4);
  scratch.giveBack(output);
  return end < packet.length * WORTHWHILE_RATIO ? output.slice(0, end) : undefined;
}

/** Wraps without compressing. */
export function stored(packet: Uint8Array): Uint8Array<ArrayBuffer> {
  const output = new Uint8Array(4 + storedBlockLength(packet.length));
  for (let i = 0; i < 4; i++) output[i] = packet.length >>> (8 * i);
  storeBlock(packet, output, 4);
  return output;
}
