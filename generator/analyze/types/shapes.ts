// What can be asked of a shape, or made from it, without following its refs.
import type { Notes, ObjectShape, Shape } from "../../model.ts";

const NOTE_KEYS = ["description", "title", "examples", "default", "deprecated"] as const;

export function notesOf(shape: Shape): Notes {
  return Object.fromEntries(NOTE_KEYS.filter((key) => shape[key] !== undefined).map((key) => [key, shape[key]]));
}

export function withoutNotes(shape: Shape): Shape {
  const bare = { ...shape };
  for (const key of NOTE_KEYS) delete bare[key];
  return bare;
}

export function isText(shape: Shape): boolean {
  return shape.kind === "string" || (shape.kind === "literal" && typeof shape.value === "string");
}

export function flatten(members: Shape[]): Shape[] {
  return members.flatMap((member) => (member.kind === "union" ? member.members : [member]));
}

export function emptyObject(): ObjectShape {
  return { kind: "object", properties: [], indexes: [] };
}

export function childrenOf(shape: Shape): Shape[] {
  const children: Shape[] = [];
  mapChildren(shape, (child) => {
    children.push(child);
    return child;
  });
  return children;
}

export function mapChildren(shape: Shape, change: (child: Shape) => Shape): Shape {
  switch (shape.kind) {
    case "object":
      return {
        ...shape,
        properties: shape.properties.map((property) => ({ ...property, shape: change(property.shape) })),
        indexes: shape.indexes.map((index) => ({ ...index, value: change(index.value) })),
      };
    case "array":
    case "set":
      return { ...shape, items: change(shape.items) };
    case "tuple": {
      const each = (shapes: Shape[]): Shape[] => shapes.map((child) => change(child));
      const leading = each(shape.leading);
      return { ...shape, leading, ...(shape.rest && { rest: change(shape.rest) }), trailing: each(shape.trailing) };
    }
    case "map":
      return { ...shape, key: change(shape.key), value: change(shape.value) };
    case "union":
      return { ...shape, members: shape.members.map((member) => change(member)) };
    case "toJSON":
      return { ...shape, returns: change(shape.returns) };
    case "raw":
      return { ...shape, declared: change(shape.declared) };
    default:
      return { ...shape };
  }
}
