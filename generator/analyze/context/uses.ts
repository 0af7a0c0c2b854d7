// Finds where the user's code touches Context.
import { ts } from "ts-morph";
import { elicitAsValue } from "../../diagnostics/catalogue/forms.ts";
import type { Model } from "../../model.ts";
import { RUNTIME_FOLDER } from "../project/locations.ts";
import { placeOf } from "../project/places.ts";
import type { Project } from "../project/project.ts";

interface ContextUses {
  uses: Model["contextUses"];
  elicitCalls: ts.CallExpression[];
}

export function findContextUses(project: Project): ContextUses {
  const found: ContextUses = { uses: [], elicitCalls: [] };
  const members = contextMembers(project);
  if (members.size === 0) return found;

  for (const file of project.userFiles) {
    if (file.isDeclarationFile) continue;
    const identifiers: ts.Identifier[] = [];
    const destructured: ts.Identifier[] = [];
    const pending: ts.Node[] = [file];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) continue;
      const children: ts.Node[] = [];
      ts.forEachChild(node, (child) => void children.push(child));
      for (const child of children.reverse()) pending.push(child);
      if (ts.isIdentifier(node)) identifiers.push(node);

      const key = keyOf(node);
      if (!key || !members.has(key.text) || !project.isMemberOf("Context", memberAt(project, node, key))) continue;
      found.uses.push({ member: key.text, place: placeOf(key) });
      if (key.text !== "elicit") continue;
      if (ts.isBindingElement(node) && ts.isIdentifier(node.name)) destructured.push(node.name);
      else addCall(project, node, found);
    }
    for (const use of usesOf(project, destructured, identifiers)) addCall(project, use, found);
  }
  return found;
}

/** The names of Context's members, or none if the program never imports "nbmcp". */
function contextMembers({ program }: Project): Set<string> {
  const statements: readonly ts.Statement[] =
    program.getSourceFile(`${RUNTIME_FOLDER}/api/context.ts`)?.statements ?? [];
  const context = statements.filter(ts.isInterfaceDeclaration).find(({ name }) => name.text === "Context");
  return new Set(context?.members.flatMap(({ name }) => name?.getText() ?? []));
}

type Key = ts.Identifier | ts.StringLiteralLike;

/** The key in `a.key`, `a["key"]` or `{ key } = a`. */
function keyOf(node: ts.Node): Key | undefined {
  let key: ts.Node | undefined;
  if (ts.isPropertyAccessExpression(node)) key = node.name;
  else if (ts.isElementAccessExpression(node) && !ts.isIdentifier(node.argumentExpression))
    key = node.argumentExpression;
  else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken)
    key = node.propertyName ?? node.name;
  return key && (ts.isIdentifier(key) || ts.isStringLiteralLike(key)) ? key : undefined;
}

function memberAt({ checker }: Project, access: ts.Node, key: Key): ts.Symbol | undefined {
  const object = ts.isBindingElement(access) ? access.parent : (access as ts.AccessExpression).expression;
  return checker.getNonNullableType(checker.getTypeAtLocation(object)).getProperty(key.text);
}

function usesOf({ checker }: Project, bindings: ts.Identifier[], identifiers: ts.Identifier[]): ts.Identifier[] {
  const names = new Set(bindings.map(({ text }) => text));
  const symbols = new Set(bindings.map((binding) => checker.getSymbolAtLocation(binding)));
  const declarations = new Set(bindings);
  return identifiers.filter((name) => {
    if (!names.has(name.text) || declarations.has(name)) return false;
    const isShorthand = ts.isShorthandPropertyAssignment(name.parent);
    return symbols.has(
      isShorthand ? checker.getShorthandAssignmentValueSymbol(name.parent) : checker.getSymbolAtLocation(name),
    );
  });
}

function addCall(project: Project, use: ts.Node, found: ContextUses): void {
  let callee = use;
  while (ts.isParenthesizedExpression(callee.parent) || ts.isNonNullExpression(callee.parent)) callee = callee.parent;
  const { parent } = callee;
  if (ts.isCallExpression(parent) && parent.expression === callee) found.elicitCalls.push(parent);
  else if (!ts.isTypeOfExpression(parent)) project.report(elicitAsValue(), use);
}
