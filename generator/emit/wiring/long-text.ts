import { brotliCompressSync, constants } from "node:zlib";
import type { BuildOptions } from "../../options.ts";
import { literal } from "../values/module.ts";
import type { Imports } from "./imports.ts";

/** From about this length, V8 takes longer to scan a text than Node takes to load zlib and inflate it. */
const SHORTEST_COMPRESSED = 300_000;

export function isWorthCompressing(length: number, { minify, target }: BuildOptions): boolean {
  return length >= SHORTEST_COMPRESSED && minify && target !== "fetch";
}

/** A function that returns `text`. V8 makes no string of it before that is called, unless it is an arrow function. */
export function textReader(text: string, isCompressed: boolean, imports: Imports): string {
  if (!isCompressed) return `function () { return ${literal(text)}; }`;
  // The qualities above 9 take many times as long.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_SIZE_HINT]: text.length };
  const base64 = brotliCompressSync(text, { params }).toString("base64");
  return `function () { return ${imports.runtime("inflate")}(${literal(base64)}); }`;
}
