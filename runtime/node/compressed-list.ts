import type { List } from "../execute/program.ts";
import { builtin } from "./builtin.ts";

/** A list whose text is held as Brotli in base64, and whose toolsets as JSON text, until each is first read. */
export function compressedList(rest: Omit<List, "text">, readBase64: () => string, readToolsets?: () => string): List {
  let text: string | undefined;
  let toolsets: List["toolsets"];
  return {
    ...rest,
    get text() {
      text ??= builtin("node:zlib").brotliDecompressSync(Buffer.from(readBase64(), "base64")).toString();
      return text;
    },
    get toolsets() {
      toolsets ??= readToolsets && JSON.parse(readToolsets());
      return toolsets;
    },
  };
}
