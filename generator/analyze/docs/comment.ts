// Finds comments in the source text. The compiler's own JSDoc parser would cut a sentence at any `@`.
import { ts } from "ts-morph";
import type { Span } from "../project/places.ts";

export interface Comment {
  /** Without the delimiters and the margin of stars; lines end in "\n". */
  body: string;
  /** Where a stretch of `body` stands in its file. */
  spanAt(index: number, length: number): Span;
}

/** The JSDoc comments before a node, the nearest last. */
export function commentsBefore(node: ts.Node): Comment[] {
  const file = node.getSourceFile();
  const { text } = file;
  if (node.pos < 0) return [];
  const breaksLine = (from: number, to: number): boolean => /[\r\n]/.test(text.slice(from, to));
  const opensList = /[({]/.test(text.charAt(node.pos - 1));
  // A comment on the line of the previous token belongs to that token, if it ends a line that it fits on.
  const sameLine = (ts.getTrailingCommentRanges(text, node.pos) ?? []).filter(
    ({ end }) => node.pos > 0 && (opensList || !breaksLine(end, node.getStart()) || breaksLine(node.pos, end)),
  );
  return [...sameLine, ...(ts.getLeadingCommentRanges(text, node.pos) ?? [])]
    .filter(({ pos, end }) => text.startsWith("/**", pos) && end - pos > 4)
    .map((range) => readComment(file, range));
}

function readComment(file: ts.SourceFile, { pos, end }: ts.TextRange): Comment {
  const lines: { text: string; index: number; position: number }[] = [];
  let index = 0;
  const inside = file.text.slice(pos + 3, end - 2).replace(/(?<=^|\s)\*+$/, "");
  for (const match of inside.matchAll(/(?<=^|\n|\r(?!\n))[^\r\n]*/g)) {
    const margin = (match.index === 0 ? /^\**\s*/ : /^\s*(?:\*+(?: |$)|\*)?/).exec(match[0])?.[0].length ?? 0;
    const text = match[0].slice(margin).trimEnd();
    lines.push({ text, index, position: pos + 3 + match.index + margin });
    index += text.length + 1;
  }
  return {
    body: lines.map(({ text }) => text).join("\n"),
    spanAt(at, length) {
      const line = lines.findLast(({ index }) => index <= at);
      return { file, start: line ? line.position + at - line.index : pos, length };
    },
  };
}
