import { decodeUtf8 } from "./utf8.ts";

/** A call to `TextDecoder` costs as much as building a string of about this length from its codes. */
const SHORT_STRING = 32;
const RECENT_SLOTS = 256;

/** For each length, an array of that length, to pass to `String.fromCharCode`. */
const codeLists: number[][] = [];

/** Reads the strings of one packet. Tables hold many short ones, often the same again and again. */
export class StringReader {
  readonly #bytes: Uint8Array;
  readonly #recent: (string | undefined)[] = new Array(RECENT_SLOTS);

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  read(start: number, end: number): string {
    const bytes = this.#bytes;
    const length = end - start;
    if (length > SHORT_STRING) return decodeUtf8(bytes, start, end);
    if (length === 0) return "";

    const slot = (length * 61 + (bytes[start] as number) * 31 + (bytes[end - 1] as number)) % RECENT_SLOTS;
    const recent = this.#recent[slot];
    if (recent?.length === length && spells(bytes, start, recent)) return recent;

    codeLists[length] ??= Array.from({ length }, () => 0);
    const codes = codeLists[length];
    for (let i = 0; i < length; i++) {
      const code = bytes[start + i] as number;
      if (code >= 0x80) return decodeUtf8(bytes, start, end);
      codes[i] = code;
    }
    const text = String.fromCharCode(...codes);
    this.#recent[slot] = text;
    return text;
  }
}

function spells(bytes: Uint8Array, start: number, ascii: string): boolean {
  for (let i = ascii.length - 1; i >= 0; i--) if (bytes[start + i] !== ascii.charCodeAt(i)) return false;
  return true;
}
