// Where each module is in esbuild's output, before its white space is minified.

import type { Metafile } from "esbuild";

/** A stretch of a bundle that comes from one module. A module may have several. */
export interface Span {
  name: string;
  start: number;
  end: number;
}

/** esbuild puts the code of each module after a comment with its name. */
export function moduleSpans(code: string, { inputs }: Metafile): Span[] {
  const comments = [...code.matchAll(/^\/\/ (.+)$/gm)].filter(([, name = ""]) => Object.hasOwn(inputs, name));
  return comments.map(({ 0: comment, 1: name = "", index }, at) => ({
    name,
    start: index + comment.length,
    end: comments[at + 1]?.index ?? code.length,
  }));
}
