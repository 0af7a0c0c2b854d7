// Small questions about the checker's types.
import { ts } from "ts-morph";
import type { Project } from "../project/project.ts";

const { TypeFlags } = ts;

export const isAbsent = (type: ts.Type): boolean => (type.flags & (TypeFlags.Undefined | TypeFlags.Void)) !== 0;
export const isNullish = (type: ts.Type): boolean => isAbsent(type) || (type.flags & TypeFlags.Null) !== 0;
export const isDynamic = (type: ts.Type): boolean => (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) !== 0;

/** The `any` that the checker puts where it found a fault, as against one that was written. */
export function isErrorType(type: ts.Type): boolean {
  return (type.flags & TypeFlags.Any) !== 0 && (type as { intrinsicName?: string }).intrinsicName !== "any";
}

export function membersOf(type: ts.Type): readonly ts.Type[] {
  if (type.isUnion()) return type.types;
  return type.flags & TypeFlags.Never ? [] : [type];
}

export function hasObjectFlag(type: ts.Type, flag: ts.ObjectFlags): boolean {
  return (type.flags & TypeFlags.Object) !== 0 && ((type as ts.ObjectType).objectFlags & flag) !== 0;
}

/** Whether an object could be passed for this type. */
export function isObjectLike(type: ts.Type): boolean {
  const { Object: ObjectType, Intersection, NonPrimitive, TypeParameter } = TypeFlags;
  return (
    isDynamic(type) ||
    membersOf(type).some(({ flags }) => flags & (ObjectType | Intersection | NonPrimitive | TypeParameter))
  );
}

export function isCallable(type: ts.Type): boolean {
  return type.getCallSignatures().length > 0 || type.getConstructSignatures().length > 0;
}

export function typeArgumentsOf({ checker }: Project, type: ts.Type): readonly ts.Type[] {
  return hasObjectFlag(type, ts.ObjectFlags.Reference) ? checker.getTypeArguments(type as ts.TypeReference) : [];
}

/** The name of a class or interface that the language or Node declares. */
export function platformNameOf(project: Project, type: ts.Type): string | undefined {
  const symbol = type.getSymbol();
  if (!symbol || !(symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface))) return undefined;
  return symbol.declarations?.some((declaration) => project.isPlatform(declaration)) ? symbol.name : undefined;
}

/** Context, or a part of it such as `Pick<Context, "log">`. */
export function isContext(project: Project, type: ts.Type): boolean {
  const [only, ...others] = membersOf(type).filter((member) => !isAbsent(member));
  if (!only || others.length > 0 || !(only.flags & (TypeFlags.Object | TypeFlags.Intersection))) return false;
  const properties = only.getProperties();
  const ours = properties.filter((property) => project.isMemberOf("Context", property));
  return ours.length > 0 && (ours.length === properties.length || ours.some(({ name }) => name === "elicit"));
}
