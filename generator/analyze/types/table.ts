import type { Notes, ObjectShape, Shape, Types } from "../../model.ts";

/** The shapes that refs point to, while they are being read. */
export class TypeTable {
  readonly #shapes = new Map<string, Shape>();
  readonly #uses = new Map<string, number>();

  /** Takes a name made from `wish` and the order of reading alone, so that it is the same on every machine. */
  add(wish: string, shape: Shape): string {
    const words = wish.split(/[^A-Za-z0-9]+/).map((word) => word.charAt(0).toUpperCase() + word.slice(1));
    const base = words
      .join("")
      .slice(0, 48)
      .replace(/^(?![A-Z])/, "Type");
    const count = (this.#uses.get(base) ?? 0) + 1;
    this.#uses.set(base, count);
    const name = count === 1 ? base : `${base}_${count}`;
    this.#shapes.set(name, shape);
    return name;
  }

  define(name: string, shape: Shape): void {
    this.#shapes.set(name, shape);
  }

  /** What a ref points to, with the ref's own notes on top. */
  resolve(shape: Shape): Shape {
    if (shape.kind !== "ref") return shape;
    return { ...this.resolve(this.#target(shape.name)), ...notesOf(shape) };
  }

  /** The alternatives of a shape, none of them a ref or a union. */
  alternatives(shape: Shape): Shape[] {
    const resolved = this.resolve(shape);
    return resolved.kind === "union" ? resolved.members.flatMap((member) => this.alternatives(member)) : [resolved];
  }

  /** Writes a shape that is used once in its place, and keeps the others that `roots` reach. */
  compact(roots: Shape[]): { types: Types; rewrite: (shape: Shape) => Shape } {
    const counts = new Map<string, number>();
    const pending = [...roots];
    for (let shape = pending.pop(); shape; shape = pending.pop()) {
      if (shape.kind !== "ref") {
        for (const child of childrenOf(shape)) pending.push(child);
        continue;
      }
      if (!counts.has(shape.name)) pending.push(this.#target(shape.name));
      counts.set(shape.name, (counts.get(shape.name) ?? 0) + 1);
    }

    const kept = new Set<string>();
    const rewrite = (shape: Shape, depth = 0): Shape => {
      if (shape.kind === "union")
        return { ...shape, members: flatten(shape.members.map((each) => rewrite(each, depth))) };
      if (shape.kind !== "ref") return mapChildren(shape, (child) => rewrite(child, depth + 1));
      if (counts.get(shape.name) === 1 && depth < MAX_INLINE_DEPTH) {
        return rewrite({ ...this.#target(shape.name), ...notesOf(shape) }, depth);
      }
      kept.add(shape.name);
      return { ...shape };
    };
    const rewritten = new Map(roots.map((root) => [root, rewrite(root)]));
    const types: Types = {};
    for (const name of kept) types[name] = rewrite(this.#target(name));
    return { types, rewrite: (root) => rewritten.get(root) ?? root };
  }

  #target(name: string): Shape {
    return this.#shapes.get(name) ?? { kind: "never" };
  }
}

/** Keeps a long chain of types from overflowing the stack of whatever walks the model. */
const MAX_INLINE_DEPTH = 24;

const NOTE_KEYS = ["description", "title", "examples", "default", "deprecated"] as const;

export function notesOf(shape: Shape): Notes {
  return Object.fromEntries(NOTE_KEYS.filter((key) => shape[key] !== undefined).map((key) => [key, shape[key]]));
}

export function withoutNotes(shape: Shape): Shape {
  const bare = { ...shape };
  for (const key of NOTE_KEYS) delete bare[key];
  return bare;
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

function mapChildren(shape: Shape, change: (child: Shape) => Shape): Shape {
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
