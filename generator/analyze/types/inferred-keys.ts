// Keys that an object literal has, but that the checker leaves out of its type. None may be dropped without a word.
import { ts } from "ts-morph";
import { absorbedBranch, keyAddedLater, recordBesideObject } from "../../diagnostics/catalogue/types.ts";
import type { Project } from "../project/project.ts";
import { isDynamic, membersOf } from "./flags.ts";
import {
  anyKey,
  branchesOf,
  expressionsOf,
  isOpenKey,
  isUntypedVariable,
  literalOf,
  sourcesOf,
  sourcesOfBranch,
} from "./literals.ts";
import type { Reading } from "./reading.ts";
import type { Owner, Site } from "./site.ts";

/** With those that the checker drops from `{ ...counts, total }`, although the keys of `counts` are there. */
export function indexesOf(reading: Reading, { type, site }: Owner): readonly ts.IndexInfo[] {
  const { project } = reading;
  const own = project.checker.getIndexInfosOfType(type);
  const literal = literalOf(type);
  if (own.length > 0 || !literal) return own;
  const refuses = site.direction === "result" && project.isUsers(literal);
  const added = refuses ? keyAddedTo(project, literal, type) : undefined;
  if (added) reading.refuse(keyAddedLater(site.path), { ...site, at: added });

  const { indexes, mayHideKeys } = sourcesOf(project, literal, new Set());
  const [first] = indexes;
  if (!first) return [];
  // Beside `...user`, a signature would also let out the keys that the type of `user` hides.
  if (mayHideKeys) {
    if (refuses) reading.refuse(recordBesideObject(site.path), { ...site, at: literal });
    return [];
  }
  // A key must fit every signature, but comes from only one of the sources.
  const isUniform = indexes.every((info) => info.type === first.type && info.keyType === first.keyType);
  return [isUniform ? first : anyKey(project)];
}

/** The `out.b` of `const out = { a: 1 }; out.b = 2`, as JavaScript is often written. */
function keyAddedTo(project: Project, literal: ts.ObjectLiteralExpression, type: ts.Type): ts.Node | undefined {
  const variable = literal.parent;
  if (!isUntypedVariable(variable) || !ts.isIdentifier(variable.name)) return undefined;
  const { text } = variable.name;
  const isVariable = (node: ts.Node): boolean =>
    ts.isIdentifier(node) && node.text === text && project.symbolAt(node)?.valueDeclaration === variable;
  const isNewKey = (target: ts.Expression): boolean => {
    if (!ts.isPropertyAccessExpression(target) && !ts.isElementAccessExpression(target)) return false;
    if (!isVariable(target.expression)) return false;
    const key = ts.isPropertyAccessExpression(target) ? target.name : target.argumentExpression;
    if (ts.isPropertyAccessExpression(target) || ts.isStringLiteralLike(key)) {
      return !type.getProperty((key as ts.Identifier).text);
    }
    // Where the literal names keys, a computed one is most likely among them.
    return literal.properties.length === 0 && isOpenKey(project, key);
  };
  const addsKeys = ({ expression, arguments: [target, ...others] }: ts.CallExpression): boolean =>
    target !== undefined &&
    isVariable(target) &&
    expression.getText() === "Object.assign" &&
    others.some((other) => !declares(project, type, project.checker.getTypeAtLocation(other)));
  const search = (node: ts.Node): ts.Node | undefined => {
    const isAssignment = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
    if (isAssignment && isNewKey(node.left)) return node.left;
    // The value of the call has all the keys in its type, so only one made for its effect counts.
    if (ts.isCallExpression(node) && ts.isExpressionStatement(node.parent) && addsKeys(node)) return node;
    return ts.forEachChild(node, search);
  };
  return search(variable.parent.parent.parent);
}

/** Whether `type` has room for each key that `other` names. */
function declares({ checker }: Project, type: ts.Type, other: ts.Type): boolean {
  if (type.flags & ts.TypeFlags.NonPrimitive) return true;
  if (!(type.flags & ts.TypeFlags.StructuredType)) return false;
  const isOpen = checker.getIndexInfoOfType(type, ts.IndexKind.String) !== undefined;
  return isOpen || other.getProperties().every(({ name }) => type.getProperty(name));
}

/**
 * The object literals that a function returns, or that a property is set to, whose keys the inferred type lacks.
 * To the checker, `verbose ? { ...user, ...details } : user` is just a `User`.
 */
export function absorbedObjects(reading: Reading, inferred: ts.Type, site: Site): ts.Type[] {
  const { project } = reading;
  const { checker } = project;
  const members = membersOf(inferred);
  if (!isInferredFromOrigin(project, site) || members.some(isDynamic)) return [];
  const branches = expressionsOf(site.origin).flatMap((expression) => branchesOf(project, expression));
  if (branches.length < 2) return [];
  const typesOf = (branch: ts.Expression): readonly ts.Type[] =>
    membersOf(checker.getWidenedType(checker.getTypeAtLocation(branch)));
  const isAbsorbed = (branch: ts.Expression): boolean =>
    ts.isObjectLiteralExpression(branch) &&
    typesOf(branch).some((type) => !members.some((member) => declares(project, member, type)));
  const absorbed = branches.filter(isAbsorbed);
  const [first] = absorbed;
  if (!first) return [];
  // A key that one branch declares is sent from any other that has it, so the others must have none to hide.
  const others = branches.filter((branch) => !absorbed.includes(branch));
  if (others.some((branch) => sourcesOfBranch(project, branch, new Set()).mayHideKeys)) {
    reading.refuse(absorbedBranch(site.path), { ...site, at: first });
    return [];
  }
  return absorbed.flatMap(typesOf);
}

/** Whether a result's type comes from the expressions of its origin alone, with nothing written or substituted. */
function isInferredFromOrigin(project: Project, { direction, origin, owner }: Site): boolean {
  if (direction !== "result" || !origin || !project.isUsers(origin)) return false;
  if (ts.findAncestor(origin, (node) => ts.isFunctionLike(node) && node.typeParameters !== undefined)) return false;
  if (ts.isPropertyAssignment(origin)) return owner !== undefined && origin.parent === literalOf(owner.type);
  return ts.isFunctionLike(origin) && !origin.type && !ts.getJSDocReturnType(origin) && !ts.getJSDocType(origin);
}
