import type { Shape, Types } from "../../model.ts";
import { resolve } from "../schema/shapes.ts";
import { TypeGraph } from "../values/graph.ts";
import type { ValueCompiler } from "../values/index.ts";
import { GeneratedModule, literal } from "../values/module.ts";
import { Predicates } from "../values/predicates.ts";
import { Validators } from "../values/validators.ts";
import { knownKeysOf } from "./keys.ts";
import { PacketWriters, type Workshop } from "./writers.ts";

const IMPORTS = `import * as values from "nbmcp:generated/values.js";
import { createEncoder, writeUnion } from "nbmcp:runtime/bfast/compiled.ts";
import { mapKeyText, writeUnknown } from "nbmcp:runtime/bfast/write-unknown.ts";
`;

/** Compiles types to B-FAST encoders. See runtime/bfast/compiled.ts. */
export class BfastCompiler {
  private readonly types: Types;
  private readonly values: ValueCompiler;
  private readonly module = new GeneratedModule();
  private readonly names = new Map<string, string>();
  private readonly encoders: string[] = [];
  private workshop: Workshop | undefined;

  constructor(types: Types, values: ValueCompiler) {
    this.types = types;
    this.values = values;
  }

  /** The name of an `Encoder` that the module exports. It may add to `values`, so write that module afterwards. */
  encoder(shape: Shape, compress: boolean): string {
    this.workshop ??= this.createWorkshop();
    const request = `${this.workshop.graph.idOf(resolve(shape, this.types))} ${compress}`;
    const known = this.names.get(request);
    if (known) return known;

    const name = `encode${this.names.size}`;
    this.names.set(request, name);
    const keys = knownKeysOf(shape, this.types);
    const write = new PacketWriters(this.workshop, name, keys).writer(shape);
    const encoder = `createEncoder(${literal([...keys.keys()])}, ${write}, ${compress})`;
    this.encoders.push(`export const ${name} = /* @__PURE__ */ ${encoder};\n`);
    // Bodies are written late, but all that they need of `values` must be asked for now.
    this.module.text();
    return name;
  }

  toModule(): string {
    return IMPORTS + this.module.text() + this.encoders.join("");
  }

  /** Put off, as most servers have no encoder and the graph walks every type. */
  private createWorkshop(): Workshop {
    const { module, values } = this;
    const graph = new TypeGraph(this.types);
    return { module, graph, values, predicates: new Predicates(module, graph, new Validators(module, graph)) };
  }
}
