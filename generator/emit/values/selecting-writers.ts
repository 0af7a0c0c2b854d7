// Writers for `@fields`, which skip the keys that the caller has not chosen. See runtime/values/fields.ts.

import type { Shape } from "../../model.ts";
import { oneOf, resolve } from "../schema/shapes.ts";
import type { TypeGraph } from "./graph.ts";
import { call, type GeneratedModule } from "./module.ts";
import type { Predicates } from "./predicates.ts";
import type { ResultTypes } from "./result-types.ts";
import { Writers } from "./writers.ts";

/** In each, `fields` is the choice within the value, and `chosen` that within the part which is being written. */
export class SelectingWriters extends Writers {
  private readonly whole: Writers;
  private lazyHasKeys: ((shape: Shape) => boolean) | undefined;

  constructor(module: GeneratedModule, graph: TypeGraph, predicates: Predicates, types: ResultTypes, whole: Writers) {
    super(module, graph, predicates, types);
    this.whole = whole;
  }

  override writer(shape: Shape): string {
    const target = resolve(shape, this.types);
    if (target.kind === "raw") return this.writer(target.declared);
    if (!this.hasKeys(target)) return this.whole.writer(target);
    return this.define("select", target, "value, key, trail = [], fields", (_, name) => {
      const body = target.kind === "unknown" ? `return ${this.narrowed(target)};` : this.bodyOf(target, name);
      const whole = call(this.whole.writer(target), "value", "key", "trail");
      return `if (fields === true) return ${whole};\nlet chosen = fields;\n${body}`;
    });
  }

  protected override written(shape: Shape, value: string, key = "undefined"): string {
    return call(this.writer(shape), value, key, "trail", this.hasKeys(shape) ? "chosen" : undefined);
  }

  protected override isChosen(key: string): string {
    return `(chosen = fields.get(${key}))`;
  }

  /** Which keys such a value has depends on all of it, so it is written whole first. */
  protected override overlap(members: Shape[]): string {
    return members.length === 1 ? super.overlap(members) : this.narrowed(oneOf(members));
  }

  private narrowed(shape: Shape): string {
    const whole = call(this.whole.writer(shape), "value", "key", "trail");
    return this.module.call("writeNarrowed", `() => ${whole}`, "fields");
  }

  private hasKeys(shape: Shape): boolean {
    this.lazyHasKeys ??= this.graph.reaches(({ kind }) => kind === "object" || kind === "map" || kind === "unknown");
    return this.lazyHasKeys(shape);
  }
}
