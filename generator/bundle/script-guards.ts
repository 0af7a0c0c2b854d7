// A module that is also a script compares its own path with `process.argv[1]`. In the bundle both name the server,
// which would then run the script as it starts.

import { ts } from "ts-morph";
import { type Edit, importMetaKey, lastName, nodesUnder, type ParsedModule } from "./syntax.ts";

const ANSWERS = new Map([
  [ts.SyntaxKind.EqualsEqualsToken, "false"],
  [ts.SyntaxKind.EqualsEqualsEqualsToken, "false"],
  [ts.SyntaxKind.ExclamationEqualsToken, "true"],
  [ts.SyntaxKind.ExclamationEqualsEqualsToken, "true"],
]);

/** Gives each such comparison the answer that it has in an imported module. */
export function scriptGuards({ nodes }: ParsedModule): Edit[] {
  return nodes.flatMap((node) => {
    if (ts.isCallExpression(node) && lastName(node.expression) === "endsWith") {
      return node.arguments.some((end) => arePaths(node.expression, end)) ? { node, text: "false" } : [];
    }
    if (!ts.isBinaryExpression(node)) return [];
    const text = ANSWERS.get(node.operatorToken.kind);
    return text && (arePaths(node.left, node.right) || arePaths(node.right, node.left)) ? { node, text } : [];
  });
}

function arePaths(own: ts.Node, started: ts.Node): boolean {
  return nodesUnder(started).some(isStartedPath) && nodesUnder(own).some(isOwnPath);
}

function isOwnPath(node: ts.Node): boolean {
  return ["url", "filename"].includes(importMetaKey(node) ?? "") || lastName(node) === "__filename";
}

function isStartedPath(node: ts.Node): boolean {
  return (
    ts.isElementAccessExpression(node) &&
    lastName(node.expression) === "argv" &&
    node.argumentExpression.getText() === "1"
  );
}
