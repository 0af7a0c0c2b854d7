import type { List } from "../execute/program.ts";
import { builtin } from "./builtin.ts";

/** Of text that the build holds as Brotli in base64. */
export function inflate(base64: string): string {
  return builtin("node:zlib").brotliDecompressSync(Buffer.from(base64, "base64")).toString();
}

/** A list whose text, and the JSON text of whose toolsets, are read when they are first needed. */
export function compressedList(rest: Omit<List, "text">, readText: () => string, readToolsets?: () => string): List {
  let text: string | undefined;
  let toolsets: List["toolsets"];
  return {
    ...rest,
    get text() {
      text ??= readText();
      return text;
    },
    get toolsets() {
      toolsets ??= readToolsets && JSON.parse(readToolsets());
      return toolsets;
    },
  };
}
