// Outlines: the data by which a value is cut down to its declared keys. See runtime/values/outline.ts.

import type { Shape } from "../../model.ts";
import { membersOf } from "../schema/shapes.ts";
import { byKey, byPosition, Emitter } from "./emitter.ts";
import type { TypeGraph } from "./graph.ts";
import { type GeneratedModule, objectLiteral } from "./module.ts";
import type { Predicates } from "./predicates.ts";

export class Outlines extends Emitter {
  private readonly predicates: Predicates;

  constructor(module: GeneratedModule, graph: TypeGraph, predicates: Predicates) {
    super(module, graph);
    this.predicates = predicates;
  }

  /** Whether any part of a value has keys that its type could leave out. */
  private readonly holdsObjects = this.graph.reaches((part) => part.kind === "object" || part.kind === "toJSON");

  outline(shape: Shape): string {
    const whole = !this.holdsObjects(shape);
    return this.define(
      "outline",
      whole ? { kind: "unknown" } : shape,
      "",
      (target) => `return ${this.outlineOf(target)};`,
    );
  }

  private outlineOf(shape: Shape): string {
    switch (shape.kind) {
      case "object": {
        const keys = objectLiteral(shape.properties.map(({ name, shape: value }) => [name, this.outline(value)]));
        const other = `(name) => ${byKey(shape.indexes, (value) => this.outline(value), "undefined")}`;
        return objectLiteral([
          ["keys", keys],
          ["other", shape.indexes.length > 0 ? other : undefined],
        ]);
      }
      case "map":
        return `{ other: () => ${this.outline(shape.value)} }`;
      case "array":
      case "set":
      case "tuple":
        return `{ item: (index, length) => ${byPosition(shape, (item) => this.outline(item))} }`;
      case "toJSON":
        return `{ toJSON: ${this.outline(shape.returns)} }`;
      case "raw":
        return `${this.outline(shape.declared)}()`;
      case "union": {
        const members = membersOf(shape, this.types).map(
          (member) => `[${this.predicates.predicate(member)}, ${this.outline(member)}]`,
        );
        return `{ members: [${members}] }`;
      }
      default:
        return "{}";
    }
  }
}
