// What the source says of an object literal, beyond its type.
import { ts } from "ts-morph";
import type { Project } from "../project/project.ts";
import { membersOf } from "./flags.ts";

export function literalOf(type: ts.Type): ts.ObjectLiteralExpression | undefined {
  return type.getSymbol()?.declarations?.find(ts.isObjectLiteralExpression);
}

/** What a function returns, or what a property of an object literal is set to. */
export function expressionsOf(origin: ts.Node | undefined): ts.Expression[] {
  if (origin && ts.isPropertyAssignment(origin)) return [origin.initializer];
  const body = origin && ts.isFunctionLike(origin) && "body" in origin ? origin.body : undefined;
  if (!body || !ts.isBlock(body)) return body ? [body] : [];
  const returned: ts.Expression[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isReturnStatement(node) && node.expression) returned.push(node.expression);
    else if (!ts.isFunctionLike(node)) ts.forEachChild(node, visit);
  };
  visit(body);
  return returned;
}

interface Sources {
  indexes: ts.IndexInfo[];
  /** Whether something is spread whose value may have more keys than its type. */
  mayHideKeys: boolean;
}

export function anyKey({ checker }: Project): ts.IndexInfo {
  return { keyType: checker.getStringType(), type: checker.getUnknownType(), isReadonly: false };
}

/** Where the keys come from that a literal does not name: its spreads and computed keys. */
export function sourcesOf(project: Project, literal: ts.ObjectLiteralExpression, seen: Set<ts.Node>): Sources {
  const { checker } = project;
  const parts: Sources[] = [];
  if (seen.has(literal)) return together([]);
  seen.add(literal);
  for (const property of literal.properties) {
    if (ts.isPropertyAssignment(property) && ts.isComputedPropertyName(property.name)) {
      const type = checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(property.initializer));
      if (isOpenKey(project, property.name.expression))
        parts.push({ indexes: [{ ...anyKey(project), type }], mayHideKeys: false });
    }
    if (!ts.isSpreadAssignment(property)) continue;
    for (const branch of branchesOf(project, property.expression)) {
      parts.push(sourcesOfBranch(project, branch, seen));
    }
  }
  return together(parts);
}

function together(parts: Sources[]): Sources {
  return {
    indexes: parts.flatMap(({ indexes }) => indexes),
    mayHideKeys: parts.some(({ mayHideKeys }) => mayHideKeys),
  };
}

export function sourcesOfBranch(project: Project, branch: ts.Expression, seen: Set<ts.Node>): Sources {
  if (ts.isObjectLiteralExpression(branch)) return sourcesOf(project, branch, seen);
  return together(
    membersOf(project.checker.getTypeAtLocation(branch)).map((type) => sourcesOfType(project, type, seen)),
  );
}

function sourcesOfType(project: Project, type: ts.Type, seen: Set<ts.Node>): Sources {
  const { NonPrimitive, StructuredOrInstantiable, Instantiable } = ts.TypeFlags;
  if (type.flags & NonPrimitive) return { indexes: [anyKey(project)], mayHideKeys: false };
  if (!(type.flags & StructuredOrInstantiable)) return { indexes: [], mayHideKeys: false };
  const indexes = type.flags & Instantiable ? [] : [...project.checker.getIndexInfosOfType(type)];
  if (indexes.length > 0) return { indexes, mayHideKeys: false };
  const literal = literalOf(type);
  const inner = literal && sourcesOf(project, literal, seen);
  return inner?.indexes.length ? inner : { indexes: [], mayHideKeys: true };
}

/** Whether a computed key has more than one value, so that the checker cannot name it. */
export function isOpenKey({ checker }: Project, key: ts.Expression): boolean {
  const { StringOrNumberLiteral, ESSymbolLike } = ts.TypeFlags;
  return (checker.getTypeAtLocation(key).flags & (StringOrNumberLiteral | ESSymbolLike)) === 0;
}

/** The expressions that may give this one its value, through conditions and constants set to an object literal. */
export function branchesOf(project: Project, expression: ts.Expression): ts.Expression[] {
  const through = (...parts: ts.Expression[]): ts.Expression[] => parts.flatMap((part) => branchesOf(project, part));
  if (ts.isParenthesizedExpression(expression)) return through(expression.expression);
  if (ts.isConditionalExpression(expression)) return through(expression.whenTrue, expression.whenFalse);
  if (ts.isBinaryExpression(expression)) {
    const { AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken } = ts.SyntaxKind;
    const { left, operatorToken, right } = expression;
    if (operatorToken.kind === AmpersandAmpersandToken) return through(right);
    if (operatorToken.kind === BarBarToken || operatorToken.kind === QuestionQuestionToken) return through(left, right);
  }
  const variable = ts.isIdentifier(expression) ? project.symbolAt(expression)?.valueDeclaration : undefined;
  const value =
    variable && isUntypedVariable(variable) && variable.parent.flags & ts.NodeFlags.Const && variable.initializer;
  return [value && ts.isObjectLiteralExpression(value) ? value : expression];
}

export function isUntypedVariable(node: ts.Node): node is ts.VariableDeclaration {
  return ts.isVariableDeclaration(node) && !node.type && !ts.getJSDocType(node);
}
