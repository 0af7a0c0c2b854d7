import { corrupt } from "./errors.ts";

/** Writes a lone surrogate as U+FFFD, as Python's reader needs. */
export const utf8Encoder = /* @__PURE__ */ new TextEncoder();

// `ignoreBOM` keeps a leading U+FEFF as part of the text.
const utf8Decoder = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function decodeUtf8(bytes: Uint8Array, start: number, end: number): string {
  try {
    return utf8Decoder.decode(bytes.subarray(start, end));
  } catch {
    throw corrupt(`the text at byte ${start} is not UTF-8`);
  }
}

export function countCodePoints(utf8: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < utf8.length; at++) if (((utf8[at] as number) & 0xc0) !== 0x80) count++;
  return count;
}
