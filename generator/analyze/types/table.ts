import type { Shape, Types } from "../../model.ts";
import { childrenOf, flatten, mapChildren, notesOf } from "./shapes.ts";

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
