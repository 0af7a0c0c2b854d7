import { normalize } from "node:path";
import { ts } from "ts-morph";
import type { Place } from "../../model.ts";

/** A stretch of text that is not a node, such as a tag in a comment. */
export interface Span {
  file: ts.SourceFile;
  start: number;
  length: number;
}

export type Location = ts.Node | Span;

export function placeOf(location: Location): Place {
  const { file, start, length } = "kind" in location ? spanOf(location) : location;
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  return { file: normalize(file.fileName), line: line + 1, column: character + 1, length };
}

function spanOf(node: ts.Node): Span {
  return { file: node.getSourceFile(), start: node.getStart(), length: node.getWidth() };
}

export function placeOfDiagnostic({ file, start, length }: ts.Diagnostic): Place | undefined {
  return file && placeOf({ file, start: start ?? 0, length: length ?? 1 });
}

export function messageOf(diagnostic: ts.Diagnostic): string {
  return ts.flattenDiagnosticMessageText(diagnostic.messageText, " ").replace(/\.$/, "");
}

/** What to underline for a declaration. */
export function nameNodeOf(declaration: ts.Declaration): ts.Node {
  return ts.getNameOfDeclaration(declaration) ?? declaration;
}
