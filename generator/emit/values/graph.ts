// What can be known of a shape only by following its refs.

import type { Shape, Types } from "../../model.ts";
import { childrenOf, membersOf, resolve } from "../schema/shapes.ts";
import type { Identity } from "./module.ts";
import { ShapeNames } from "./names.ts";
import { hasOverlap } from "./unions.ts";

const NOTES = new Set(["description", "title", "examples", "default", "deprecated"]);

/** A shape and all that is written inside it, as far as its refs. */
function partsOf(shape: Shape): Shape[] {
  return [shape, ...childrenOf(shape).flatMap(partsOf)];
}

const isCollection = (shape: Shape): boolean =>
  shape.kind === "object" ? shape.indexes.length > 0 : ["array", "set", "tuple", "map"].includes(shape.kind);

const refsIn = (shape: Shape): string[] => partsOf(shape).flatMap((part) => (part.kind === "ref" ? part.name : []));

/** Adds to `names` all that `edges` lead to from them. */
function close(names: Set<string>, edges: Map<string, Set<string>>): Set<string> {
  for (const name of names) for (const next of edges.get(name) ?? []) names.add(next);
  return names;
}

export class TypeGraph {
  readonly types: Types;
  readonly names: ShapeNames;
  /** Whether a value may nest without bound. */
  readonly isUnbounded: (shape: Shape) => boolean;
  private readonly uses = new Map<string, Set<string>>();
  private readonly usedBy = new Map<string, Set<string>>();
  private readonly ids = new Map<string, number>();
  private readonly idsByShape = new WeakMap<Shape, number>();
  private readonly revisited = new Set<number>();

  constructor(types: Types) {
    this.types = types;
    for (const [name, shape] of Object.entries(types)) {
      this.uses.set(name, new Set(refsIn(shape)));
      for (const used of refsIn(shape)) this.usedBy.set(used, (this.usedBy.get(used) ?? new Set()).add(name));
    }
    const finite = this.finiteNames();
    this.isUnbounded = this.reaches((part) => part.kind === "ref" && !finite.has(part.name));
    this.findRevisited();
    this.names = new ShapeNames(types, (shape) => this.idOf(shape));
  }

  /** Of the function that plays `role` for a shape. `variant` tells apart several that do. */
  identity(role: string, shape: Shape, variant = ""): Identity {
    const target = resolve(shape, this.types);
    return {
      role,
      key: `${this.idOf(target)} ${variant}`,
      subject: this.names.of(target),
      isLoop: isCollection(target),
    };
  }

  /** The same number for shapes that differ only in their notes. */
  idOf(shape: Shape): number {
    const known = this.idsByShape.get(shape);
    if (known !== undefined) return known;
    const children = new Set<unknown>(childrenOf(shape));
    const members = Object.entries(shape).filter(([key]) => !NOTES.has(key));
    const text = JSON.stringify(members, (_, value) => (children.has(value) ? this.idOf(value) : value));
    const id = this.ids.get(text) ?? this.ids.size;
    this.ids.set(text, id);
    this.idsByShape.set(shape, id);
    return id;
  }

  /** Makes a test of whether a shape, or any shape that it leads to, passes `test`. */
  reaches(test: (part: Shape) => boolean): (shape: Shape) => boolean {
    const direct = Object.entries(this.types).filter(([, shape]) => partsOf(shape).some(test));
    const names = close(new Set(direct.map(([name]) => name)), this.usedBy);
    return (shape) => partsOf(shape).some((part) => test(part) || (part.kind === "ref" && names.has(part.name)));
  }

  /** Whether overlapping unions may check one value against this shape many times over. */
  isRevisited(target: Shape): boolean {
    return this.revisited.has(this.idOf(target));
  }

  /** The types that lead to no circle, each after all that it names. */
  private finiteNames(): Set<string> {
    const waiting = new Map([...this.uses].map(([name, used]) => [name, used.size]));
    const finite = new Set([...waiting.keys()].filter((name) => waiting.get(name) === 0));
    for (const name of finite) {
      for (const user of this.usedBy.get(name) ?? []) {
        waiting.set(user, (waiting.get(user) as number) - 1);
        if (waiting.get(user) === 0) finite.add(user);
      }
    }
    return finite;
  }

  private findRevisited(): void {
    const { types } = this;
    const overlaps = Object.values(types)
      .flatMap(partsOf)
      .filter((part) => hasOverlap(part, types));
    for (const name of close(new Set(overlaps.flatMap(refsIn)), this.uses)) {
      for (const member of membersOf({ kind: "ref", name }, types)) {
        const target = resolve(member, types);
        if (refsIn(target).length > 0) this.revisited.add(this.idOf(target));
      }
    }
  }
}
