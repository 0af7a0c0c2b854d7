import type { List } from "../execute/program.ts";
import { builtin } from "./builtin.ts";

/** Of text that the build holds as Brotli in base64. */
export function inflate(base64: string): string {
  return builtin("node:zlib").brotliDecompressSync(Buffer.from(base64, "base64")).toString();
}

/** A list whose text is inflated when it is first read. `rest` is the JSON text of its other members. */
export function compressedList(read: () => string, rest: string): List {
  let text: string | undefined;
  return {
    ...JSON.parse(rest),
    get text() {
      text ??= read();
      return text;
    },
  };
}
