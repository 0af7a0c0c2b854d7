// Questions that every emitter asks of a shape.

import type { Notes, Shape, Types } from "../../model.ts";

export type ShapeOf<Kind extends Shape["kind"]> = Shape & { kind: Kind };
export type Literal = string | number | boolean;
export type Direction = "input" | "output";

/** What a chain of refs leads to, with that shape's own notes. */
export function resolve(shape: Shape, types: Types): Shape {
  if (shape.kind !== "ref") return shape;
  const target = types[shape.name];
  if (!target) throw new Error(`The model has no type named ${shape.name}`);
  return resolve(target, types);
}

export function ownNotes({ description, title, examples, default: initial, deprecated }: Notes): Notes {
  const notes = { description, title, examples, default: initial, deprecated };
  return Object.fromEntries(Object.entries(notes).filter(([, value]) => value !== undefined));
}

/** A shape's notes over those of what it refers to. */
export function notesOf(shape: Shape, types: Types): Notes {
  const target = shape.kind === "ref" ? types[shape.name] : undefined;
  return { ...(target && notesOf(target, types)), ...ownNotes(shape) };
}

/** The alternatives of a shape, through nested unions. None leads to a union or to `never`; refs stay refs. */
export function membersOf(shape: Shape, types: Types, seen = new Set<Shape>()): Shape[] {
  const target = resolve(shape, types);
  if (seen.has(target) || target.kind === "never") return [];
  seen.add(target);
  return target.kind === "union" ? target.members.flatMap((member) => membersOf(member, types, seen)) : [shape];
}

export const oneOf = (members: Shape[]): Shape =>
  members.length === 1 ? (members[0] as Shape) : { kind: "union", members };

/** The values of a shape that is made of literals alone. */
export function literalsOf(shape: Shape, types: Types): Literal[] | undefined {
  const members = membersOf(shape, types).map((member) => resolve(member, types));
  const values = members.flatMap((member) => (member.kind === "literal" ? [member.value] : []));
  return values.length > 0 && values.length === members.length ? [...new Set(values)] : undefined;
}

export const isText = (shape: Shape): boolean =>
  shape.kind === "string" || (shape.kind === "literal" && typeof shape.value === "string");

/** The shapes of the values directly inside this one. A map's key is not among them, and a ref has none. */
export function childrenOf(shape: Shape): Shape[] {
  switch (shape.kind) {
    case "object":
      return [...shape.properties.map((property) => property.shape), ...shape.indexes.map((index) => index.value)];
    case "array":
    case "set":
      return [shape.items];
    case "tuple":
      return [...shape.leading, ...(shape.rest ? [shape.rest] : []), ...shape.trailing];
    case "map":
      return [shape.value];
    case "union":
      return shape.members;
    case "toJSON":
      return [shape.returns];
    case "raw":
      return [shape.declared];
    default:
      return [];
  }
}

/** Drops the entries that are `undefined`, which JSON has no place for. */
export function present<Value>(entries: Record<string, Value | undefined>): Record<string, Value> {
  return Object.fromEntries(
    Object.entries(entries).filter((entry): entry is [string, Value] => entry[1] !== undefined),
  );
}
