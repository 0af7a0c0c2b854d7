import { ts } from "ts-morph";
import type { Json } from "../../model.ts";
import type { Project } from "../project/project.ts";

const MAX_DEPTH = 32;

/** The value of an expression as JSON, if it can be known without running the code. */
export function constantValue(project: Project, node: ts.Expression, depth = 0): Json | undefined {
  if (depth > MAX_DEPTH) return undefined;
  const valueOfPart = (part: ts.Expression): Json | undefined => constantValue(project, part, depth + 1);
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return finite(Number(node.text));
  if (node.kind === ts.SyntaxKind.NullKeyword) return null;
  if (ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node)) {
    return valueOfPart(node.expression);
  }
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.map(valueOfPart);
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (ts.isObjectLiteralExpression(node)) {
    const entries = node.properties.map((property) => {
      if (!ts.isPropertyAssignment(property) || ts.isComputedPropertyName(property.name)) return [];
      return [property.name.text, valueOfPart(property.initializer)];
    });
    return entries.every(([, value]) => value !== undefined) ? Object.fromEntries(entries) : undefined;
  }
  if (ts.isTemplateExpression(node)) {
    const pieces = node.templateSpans.flatMap((span) => [valueOfPart(span.expression), span.literal.text]);
    return pieces.every((piece) => piece !== undefined && typeof piece !== "object")
      ? node.head.text + pieces.join("")
      : undefined;
  }
  if (ts.isBinaryExpression(node)) return operationValue(project, node, valueOfPart);
  if (ts.isCallExpression(node)) return textMethodValue(node, valueOfPart);
  const declaration = ts.isIdentifier(node) ? project.symbolAt(node)?.valueDeclaration : undefined;
  if (declaration && isConstant(declaration)) return valueOfPart(declaration.initializer);
  // A variable's literal type may be a narrowing that no longer holds when the call comes.
  const isFixed =
    ts.isPrefixUnaryExpression(node) || isNamedConstant(project, node) || (ts.isToken(node) && !ts.isIdentifier(node));
  return isFixed ? literalValue(project, project.checker.getTypeAtLocation(node)) : undefined;
}

export function isConstant(node: ts.Node): node is ts.VariableDeclaration & { initializer: ts.Expression } {
  return (
    ts.isVariableDeclaration(node) &&
    node.initializer !== undefined &&
    (ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const) !== 0
  );
}

/** `Color.Red`, or `DEFAULTS.limit`. */
function isNamedConstant(project: Project, node: ts.Node): boolean {
  const declaration = ts.isPropertyAccessExpression(node) ? project.symbolAt(node)?.valueDeclaration : undefined;
  return declaration !== undefined && (ts.isEnumMember(declaration) || ts.isPropertyAssignment(declaration));
}

function literalValue({ checker }: Project, type: ts.Type): Json | undefined {
  if (type.isStringLiteral()) return type.value;
  if (type.isNumberLiteral()) return finite(type.value);
  if (type.flags & ts.TypeFlags.BigIntLiteral) return checker.typeToString(type).slice(0, -1);
  return type.flags & ts.TypeFlags.BooleanLiteral ? checker.typeToString(type) === "true" : undefined;
}

type Evaluate = (node: ts.Expression) => Json | undefined;

function operationValue({ checker }: Project, node: ts.BinaryExpression, evaluate: Evaluate): Json | undefined {
  // A long text is often many pieces joined by `+`, which nest to the left.
  const operands: ts.Expression[] = [];
  let left: ts.Expression = node;
  const { kind } = node.operatorToken;
  for (; ts.isBinaryExpression(left) && left.operatorToken.kind === kind; left = left.left)
    operands.unshift(left.right);
  const values = [left, ...operands].map(evaluate);
  if (values.every((value) => typeof value === "number")) {
    if (kind === ts.SyntaxKind.PlusToken) return finite(values.reduce((a, b) => a + b));
    if (kind === ts.SyntaxKind.AsteriskToken) return finite(values.reduce((a, b) => a * b));
  }
  // A bigint's value is text here, but two of them add up.
  const hasBigint = [left, ...operands].some((each) => checker.getTypeAtLocation(each).flags & ts.TypeFlags.BigIntLike);
  const isText = kind === ts.SyntaxKind.PlusToken && !hasBigint && values.every((value) => typeof value === "string");
  return isText ? values.join("") : undefined;
}

/** The usual ways to write a text of several lines: `[…].join("\n")` and a template with `.trim()`. */
function textMethodValue(
  { expression: callee, arguments: [argument] }: ts.CallExpression,
  evaluate: Evaluate,
): Json | undefined {
  if (!ts.isPropertyAccessExpression(callee)) return undefined;
  const receiver = evaluate(callee.expression);
  if (callee.name.text === "trim" && typeof receiver === "string") return receiver.trim();
  const separator = argument && evaluate(argument);
  const isLines = Array.isArray(receiver) && receiver.every((line) => typeof line === "string");
  return callee.name.text === "join" && isLines && typeof separator === "string" ? receiver.join(separator) : undefined;
}

function finite(number: number): number | undefined {
  return Number.isFinite(number) ? number : undefined;
}
