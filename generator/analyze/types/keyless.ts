// Object types that name no keys. Only declared keys are sent, so these must not quietly come out as `{}`.
import { ts } from "ts-morph";
import { keylessResult } from "../../diagnostics/catalogue/types.ts";
import type { Shape } from "../../model.ts";
import { hasObjectFlag, isNullish, membersOf } from "./flags.ts";
import { expressionsOf, literalOf } from "./literals.ts";
import type { Reading } from "./reading.ts";
import { emptyObject, flatten } from "./shapes.ts";
import type { Site } from "./site.ts";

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

function isStartOfReduce({ parent }: ts.Node): boolean {
  const callee = ts.isCallExpression(parent) ? parent.expression : undefined;
  return callee !== undefined && ts.isPropertyAccessExpression(callee) && callee.name.text.startsWith("reduce");
}

function emptyLiteralOf(type: ts.Type): ts.ObjectLiteralExpression | undefined {
  const literal = literalOf(type);
  return literal?.properties.length === 0 && type.getProperties().length === 0 ? literal : undefined;
}
