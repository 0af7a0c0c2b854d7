// An ES module reaches CommonJS and JSON through `createRequire`, which esbuild does not follow. Left alone, such a
// module would build and then fail for want of node_modules.

import { ts } from "ts-morph";
import { type Edit, importMetaKey, lastName, type ParsedModule } from "./syntax.ts";

/** Turns each call of such a function with a literal argument into a plain `require`. */
export function plainRequires({ file, nodes }: ParsedModule): Edit[] {
  const creations = new Set(nodes.filter(createsRequire));
  if (creations.size === 0) return [];
  const checker = checkerOf(file);
  const declarationOf = (name: string, at: ts.Node): ts.Node | undefined =>
    checker.resolveName(name, at, ts.SymbolFlags.Value | ts.SymbolFlags.Alias, true)?.declarations?.[0];
  const variables = new Set<ts.Node | undefined>(
    [...creations].map(({ parent }) => parent).filter(ts.isVariableDeclaration),
  );

  // Without its declaration `require` is the bundle's own, which was made from the same URL.
  const shadows = ([...variables] as ts.VariableDeclaration[]).filter(
    (variable) => lastName(variable.name) === "require" && !isExported(variable, nodes),
  );
  const isCreated = (callee: ts.Node): boolean =>
    creations.has(callee) || (ts.isIdentifier(callee) && variables.has(declarationOf(callee.text, callee)));
  const reachesOwnRequire = (at: ts.Node): boolean =>
    [undefined, ...shadows].some((allowed) => allowed === declarationOf("require", at));

  const callees = nodes
    .filter(ts.isCallExpression)
    .filter(({ arguments: [first, ...more] }) => first && ts.isStringLiteralLike(first) && more.length === 0)
    .map(({ expression }) => expression)
    .filter((callee) => isCreated(callee) && reachesOwnRequire(callee));
  return [
    ...shadows.map(({ name }) => ({ node: name, text: "$equire" })),
    ...callees.map((node) => ({ node, text: "require" })),
  ];
}

function createsRequire(node: ts.Node): boolean {
  return (
    ts.isCallExpression(node) &&
    // A package that was itself bundled may have it as `createRequire$1` or `_createRequire`.
    lastName(node.expression)?.includes("createRequire") === true &&
    ["url", "filename"].includes(importMetaKey(node.arguments[0]) ?? "")
  );
}

function isExported(variable: ts.VariableDeclaration, nodes: ts.Node[]): boolean {
  return (
    (ts.getCombinedModifierFlags(variable) & ts.ModifierFlags.Export) !== 0 ||
    nodes.some((node) => ts.isExportSpecifier(node) && (node.propertyName ?? node.name).text === "require")
  );
}

/** Knows the scopes of this one file. */
function checkerOf(file: ts.SourceFile): ts.TypeChecker {
  const options = { allowJs: true, noLib: true, noResolve: true, types: [] };
  const host = { ...ts.createCompilerHost(options), getSourceFile: () => file, fileExists: () => false };
  return ts.createProgram([file.fileName], options, host).getTypeChecker();
}
