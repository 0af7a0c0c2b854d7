import { ts } from "ts-morph";
import type { Shape } from "../../model.ts";
import { docsOf } from "../docs/doc.ts";
import type { Project } from "../project/project.ts";
import { isAbsent, isDynamic } from "./flags.ts";
import { patternsOf } from "./template-literal.ts";

const { TypeFlags } = ts;

export function readPrimitive(project: Project, type: ts.Type): Shape | undefined {
  const { flags } = type;
  if (type.isIntersection()) return readBranded(project, type);
  if (isDynamic(type)) return { kind: "unknown" };
  if (isAbsent(type)) return { kind: "undefined" };
  if (flags & TypeFlags.Null) return { kind: "null" };
  if (type.isStringLiteral() || type.isNumberLiteral()) {
    const description = flags & TypeFlags.EnumLiteral ? describeEnumMember(project, type) : undefined;
    return { kind: "literal", value: type.value, ...(description && { description }) };
  }
  if (flags & TypeFlags.BooleanLiteral)
    return { kind: "literal", value: project.checker.typeToString(type) === "true" };
  if (flags & TypeFlags.BigIntLiteral) {
    const { negative, base10Value } = (type as ts.BigIntLiteralType).value;
    return { kind: "bigint", only: (negative ? "-" : "") + base10Value };
  }
  if (flags & TypeFlags.BigInt) return { kind: "bigint" };
  if (flags & TypeFlags.NumberLike) return { kind: "number" };
  if (!(flags & TypeFlags.StringLike)) return undefined;
  const patterns = patternsOf(type);
  return { kind: "string", ...(patterns.length > 0 && { patterns }) };
}

/** A brand is its primitive. Several template literal types must all match. */
function readBranded(project: Project, type: ts.IntersectionType): Shape | undefined {
  const shapes = type.types.flatMap((part) => readPrimitive(project, part) ?? []);
  const patterns = shapes.flatMap((shape) => (shape.kind === "string" ? (shape.patterns ?? []) : []));
  return patterns.length > 0 ? { kind: "string", patterns } : shapes[0];
}

/** A number alone tells a model nothing, so it goes with its member's name. */
function describeEnumMember(project: Project, type: ts.StringLiteralType | ts.NumberLiteralType): string | undefined {
  const member = type.symbol.declarations?.find(ts.isEnumMember);
  if (!member) return undefined;
  const name = type.isNumberLiteral() ? type.symbol.name : "";
  return [name, docsOf(project, [member])[0]?.text].filter(Boolean).join(": ");
}
