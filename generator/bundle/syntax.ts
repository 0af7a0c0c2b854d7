// Modules are changed only through their syntax tree, so that a string or a comment that looks like code stays as it is.

import { ts } from "ts-morph";

export interface Edit {
  node: ts.Node;
  text: string;
}

export interface ParsedModule {
  file: ts.SourceFile;
  /** Every node, parents before their children. */
  nodes: ts.Node[];
}

export function parseModule(path: string, text: string): ParsedModule {
  const settings = { languageVersion: ts.ScriptTarget.ESNext, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  const file = ts.createSourceFile(path, text, settings, true);
  return { file, nodes: nodesUnder(file) };
}

/** With no recursion, since minified code can nest deeper than the stack. */
export function nodesUnder(root: ts.Node): ts.Node[] {
  const nodes = [root];
  for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
  return nodes;
}

/** The last name of `a` or `x.y.a`. */
export function lastName(node: ts.Node): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  return ts.isIdentifier(node) ? node.text : undefined;
}

/** "url" for `import.meta.url`. */
export function importMetaKey(node: ts.Node | undefined): string | undefined {
  const isOfMeta = node && ts.isPropertyAccessExpression(node) && ts.isMetaProperty(node.expression);
  return isOfMeta ? node.name.text : undefined;
}

/** Each line keeps its number, for the source map. An edit inside another is moot. */
export function applyEdits({ text }: ts.SourceFile, edits: Edit[]): string {
  let result = "";
  let end = 0;
  for (const { node, text: replacement } of edits.toSorted(
    (a, b) => a.node.pos - b.node.pos || b.node.end - a.node.end,
  )) {
    const start = node.getStart();
    if (start < end) continue;
    const blanks = text.slice(start, node.end).replace(/[^\n]/g, " ");
    const padding = blanks.includes("\n") ? blanks : blanks.slice(replacement.length);
    result += text.slice(end, start) + replacement + padding;
    end = node.end;
  }
  return result + text.slice(end);
}
