// Object types that name no keys. Only declared keys are sent, so these must not quietly come out as `{}`.
import { ts } from "ts-morph";
import { keylessResult } from "../../diagnostics/catalogue/types.ts";
import type { Shape } from "../../model.ts";
import type { Project } from "../project/project.ts";
import { hasObjectFlag, isNullish, membersOf } from "./flags.ts";
import type { Reading } from "./reading.ts";
import type { Site } from "./site.ts";
import { emptyObject, flatten } from "./table.ts";

export function readKeyless(reading: Reading, type: ts.Type, site: Site): Shape | undefined {
  const isResult = site.direction === "result";
  if (type.flags & ts.TypeFlags.NonPrimitive) {
    // A function may return an array as an `object`.
    return isResult ? { kind: "unknown" } : { ...emptyObject(), indexes: [{ value: { kind: "unknown" } }] };
  }
  const { checker } = reading.project;
  const isKeyless = hasObjectFlag(type, ts.ObjectFlags.Anonymous) && type.getProperties().length === 0;
  if (!isResult || !isKeyless || checker.getIndexInfosOfType(type).length > 0) return undefined;
  // What is left of `unknown` after a test for null.
  if (!type.getSymbol()) return { kind: "unknown" };
  return emptyLiteralOf(type) && readAbsorbed(reading, type, site);
}

/**
 * The checker infers just `{}` for `user ?? {}`, so the other alternatives are taken from the expressions themselves.
 * Where those are out of sight, or the object is filled in later, the user has to write a type.
 */
function readAbsorbed(reading: Reading, type: ts.Type, site: Site): Shape {
  const { project } = reading;
  const { checker } = project;
  const alternatives = expressionsOf(site.origin).flatMap((expression) => {
    const whole = checker.getTypeAtLocation(expression);
    return membersOf(checker.getAwaitedType(whole) ?? whole).map((member) => ({ member, expression }));
  });
  const empty = alternatives.filter(({ member }) => emptyLiteralOf(member));
  const staysEmpty = ({ member, expression }: (typeof alternatives)[number]): boolean => {
    const literal = emptyLiteralOf(member);
    return (
      literal !== undefined &&
      !isStartOfReduce(literal) &&
      ts.findAncestor(literal, (node) => node === expression) !== undefined
    );
  };
  if (empty.length === 0 || !empty.every(staysEmpty)) {
    const literal = emptyLiteralOf(type);
    return reading.refuse(
      keylessResult(site.path),
      literal && project.isUsers(literal) ? { ...site, at: literal } : site,
    );
  }
  const others = alternatives
    .filter(({ member }) => !emptyLiteralOf(member) && !isNullish(member))
    .map(({ member }) => checker.getWidenedType(member));
  if (others.length === 0) return emptyObject();
  const absorbed = reading.shapeOfMembers([...new Set(others)], { ...site, written: undefined, origin: undefined });
  return absorbed.kind === "unknown" ? absorbed : { kind: "union", members: flatten([absorbed, emptyObject()]) };
}

/** What a function returns, or what a property of an object literal is set to. */
function expressionsOf(origin: ts.Node | undefined): ts.Expression[] {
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

function isStartOfReduce({ parent }: ts.Node): boolean {
  const callee = ts.isCallExpression(parent) ? parent.expression : undefined;
  return callee !== undefined && ts.isPropertyAccessExpression(callee) && callee.name.text.startsWith("reduce");
}

/** With those that the checker drops from `{ ...counts, total }`, although the keys of `counts` are there. */
export function indexesOf({ checker }: Project, type: ts.Type): readonly ts.IndexInfo[] {
  const own = checker.getIndexInfosOfType(type);
  if (own.length > 0) return own;
  const spreads = literalOf(type)?.properties.filter(ts.isSpreadAssignment) ?? [];
  const bySpread = spreads.map(({ expression }): readonly ts.IndexInfo[] => {
    const source = checker.getNonNullableType(checker.getTypeAtLocation(expression));
    if (source.flags & ts.TypeFlags.Instantiable) return [];
    const anyKey = { keyType: checker.getStringType(), type: checker.getUnknownType(), isReadonly: false };
    return source.flags & ts.TypeFlags.NonPrimitive ? [anyKey] : checker.getIndexInfosOfType(source);
  });
  // Beside `...user`, a signature would also let out the keys that the type of `user` hides.
  if (bySpread.some((infos) => infos.length === 0)) return [];
  const dropped = bySpread.flat();
  const isUniform = dropped.every((info) => info.type === dropped[0]?.type);
  // A key must fit every signature, but comes from only one of the spreads.
  return dropped.slice(0, 1).map((info) => (isUniform ? info : { ...info, type: checker.getUnknownType() }));
}

function literalOf(type: ts.Type): ts.ObjectLiteralExpression | undefined {
  return type.getSymbol()?.declarations?.find(ts.isObjectLiteralExpression);
}

function emptyLiteralOf(type: ts.Type): ts.ObjectLiteralExpression | undefined {
  const literal = literalOf(type);
  return literal?.properties.length === 0 && type.getProperties().length === 0 ? literal : undefined;
}
