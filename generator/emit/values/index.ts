import type { Checking, Shape, ToolResult, Types } from "../../model.ts";
import { membersOf, resolve } from "../schema/shapes.ts";
import { TypeGraph } from "./graph.ts";
import { GeneratedModule, literal } from "./module.ts";
import { Predicates } from "./predicates.ts";
import { ResultTypes } from "./result-types.ts";
import { Revivers } from "./revivers.ts";
import { Rules } from "./rules.ts";
import { SelectingWriters } from "./selecting-writers.ts";
import { Validators } from "./validators.ts";
import { Writers } from "./writers.ts";

export { describeType } from "../schema/describe.ts";
export { VALUES_MODULE } from "./module.ts";

export type AcceptMode = "arguments" | "destructiveArguments" | "value";

type JsonResult = ToolResult & { kind: "object" | "wrapped"; shape: Shape };

function isUncheckedJson(result: ToolResult): result is JsonResult & { isUnchecked: true } {
  return (result.kind === "object" || result.kind === "wrapped") && result.isUnchecked === true;
}

const FIXED_PRESENTERS = {
  nothing: "presentNothing",
  dynamic: "presentDynamic",
} as const;

/**
 * Compiles types to the functions of runtime/values/contract.ts. Each method returns code for a function, which
 * uses those of `module`; equal requests share them.
 */
export class ValueCompiler {
  readonly module = new GeneratedModule();
  readonly graph: TypeGraph;
  private readonly validators: Validators;
  private readonly rules: Rules;
  private readonly revivers: Revivers;
  readonly predicates: Predicates;
  readonly resultTypes: ResultTypes;
  private readonly uncheckedTypes: ResultTypes;
  private readonly writers: Writers;
  private readonly selectingWriters: SelectingWriters;

  constructor(types: Types) {
    const { module } = this;
    const graph = new TypeGraph(types);
    this.graph = graph;
    this.validators = new Validators(module, graph);
    this.rules = new Rules(module, graph, this.validators);
    this.revivers = new Revivers(module, graph, this.validators);
    this.predicates = new Predicates(module, graph, this.validators);
    this.resultTypes = new ResultTypes(module, graph, this.predicates);
    this.uncheckedTypes = new ResultTypes(module, graph);
    this.writers = new Writers(module, graph, this.predicates, this.resultTypes);
    this.selectingWriters = new SelectingWriters(module, graph, this.predicates, this.resultTypes, this.writers);
  }

  /** An `Accept`. */
  accepter(shape: Shape, mode: AcceptMode): string {
    const { module, validators } = this;
    const target = resolve(shape, this.graph.types);
    return module.define(this.graph.identity("accept", target, mode), "value", () => {
      const check = validators.check(target);
      // A rounded id would name another record than the one that was meant.
      const isGuarded = mode === "destructiveArguments" && validators.mayHoldRounded(target);
      const accepted = (value: string): string => (isGuarded ? module.call("unlessRounded", value) : value);
      const fits = `if (${check}(value)) return ${accepted("value")};`;
      const repair = module.call(
        "repair",
        "value",
        check,
        this.rules.ruleOf(target),
        mode === "arguments" ? undefined : literal(mode),
      );
      return `${validators.mayOverflow(target) ? `try { ${fits} } catch {}` : fits}\nreturn ${accepted(repair)};`;
    });
  }

  /** Whether a schema library validates any part of an input. Its reviver is then for a `parser` to call. */
  needsParsing(shape: Shape): boolean {
    return this.validators.needsParsing(shape);
  }

  /** Whether a value that does not fit goes to a schema library all the same, which may coerce it. */
  isLeftToSchema(shape: Shape): boolean {
    return this.rules.isLeftToSchema(resolve(shape, this.graph.types));
  }

  /** An `Accept` that leaves nothing to a schema library, and so can explain most of what one refuses. */
  explainer(shape: Shape): string {
    const { module } = this;
    const target = resolve(shape, this.graph.types);
    return module.define(this.graph.identity("explain", target), "value", () => {
      const rule = module.call("strictRule", this.rules.ruleOf(target));
      return `return ${module.call("repair", "value", this.validators.check(target), rule, literal("value"))};`;
    });
  }

  /** A `Revive`, unless JSON already is the type. */
  reviver(shape: Shape): string | undefined {
    return this.revivers.reviver(shape);
  }

  /** A `Serialize`. */
  serializer(shape: Shape): string {
    return this.entry("serialize", shape, () => this.module.call("serialize", this.writers.writer(shape), "value"));
  }

  /** Like a `Serialize`, but for the inside of a JSON string. */
  escapingSerializer(shape: Shape): string {
    return this.entry("escape", shape, () => this.module.call("serializeEscaped", this.writers.writer(shape), "value"));
  }

  /** A `TypeRef` for a result. */
  typeRef(shape: Shape, { isUnchecked }: Checking): string {
    return (isUnchecked ? this.uncheckedTypes : this.resultTypes).ref(shape);
  }

  /** For `@fields`: a `Present`, or a generator's `Serialize`, that writes what a function `fields` in scope gives. */
  selector(result: ToolResult, shape: Shape, name: string): string {
    const { module } = this;
    if (isUncheckedJson(result)) return this.uncheckedPresenter(result, "fields()");
    const write = (written: Shape): string => {
      const { kind } = result;
      if (kind === "dynamic") {
        return `(value) => ${module.call("presentDynamic", module.call("narrowValue", "value", "fields()"))}`;
      }
      const writer = `(value) => ${this.selectingWriters.writer(written)}(value, undefined, undefined, fields())`;
      const copy = kind === "stream" ? "serialize" : kind === "wrapped" ? "presentWrapped" : "present";
      return `(value) => ${module.call(copy, writer, "value")}`;
    };
    return result.kind === "dynamic" ? write(shape) : this.tolerant(shape, result, name, write);
  }

  /** A `Present` for the tool `name`. Streams and B-FAST have none. */
  presenter(result: ToolResult, name: string): string {
    const { module } = this;
    if (isUncheckedJson(result)) return this.uncheckedPresenter(result);
    switch (result.kind) {
      case "text":
        if (result.isUnchecked) return module.runtime("presentDynamic");
        return this.tolerant({ kind: "string" }, result, name, () => module.runtime("presentText"));
      case "object":
        return this.tolerant(result.shape, result, name, (shape) => this.writers.presenter(shape));
      case "wrapped":
        return this.tolerant(result.shape, result, name, (shape) =>
          this.entry("presentWrapped", shape, () => module.call("presentWrapped", this.writers.writer(shape), "value")),
        );
      case "content": {
        const { otherwise: shape, isUnchecked } = result;
        if (!shape) return module.runtime("presentContent");
        const { types } = this.graph;
        const isObject = membersOf(shape, types).every((member) => resolve(member, types).kind === "object");
        const otherwise = this.presenter({ kind: isObject ? "object" : "wrapped", shape, isUnchecked }, name);
        return module.call("presentContentOr", otherwise);
      }
      case "toolResult": {
        const { metaShape, ...rest } = result;
        if (metaShape)
          return module.call("projectingMeta", this.presenter(rest, name), this.uncheckedTypes.ref(metaShape));
        const { structured, isWrapped, isOptional } = result;
        if (!structured) return module.runtime("presentToolResult");
        const root = "result.structuredContent";
        const write = (shape: Shape): string =>
          this.entry("presentStructured", shape, () =>
            module.call("present", this.writers.writer(shape), "value", literal(root)),
          );
        const present = this.tolerant(structured, result, name, write, root);
        return module.call("presentTypedResult", present, literal(!isOptional), literal(isWrapped ?? false));
      }
      case "stream":
      case "bfast":
      case "bfastStream":
        throw new Error(`A ${result.kind} result has no presenter`);
      default:
        return module.runtime(FIXED_PRESENTERS[result.kind]);
    }
  }

  /**
   * Wraps a function that writes a value, so that the item `name` may return what does not quite fit `shape`. Such a
   * value is converted, or under `@unchecked` only cut down to its declared keys. `write` gives the code of that
   * function for a shape, and `root` is the path of the value if it is not the whole result.
   */
  tolerant(
    shape: Shape,
    { isUnchecked }: Checking,
    name: string,
    write: (shape: Shape) => string,
    root?: string,
  ): string {
    const { module } = this;
    if (isUnchecked) return module.call("projecting", write({ kind: "unknown" }), this.uncheckedTypes.ref(shape));
    return module.call("converting", write(shape), this.resultTypes.ref(shape), literal(name), root && literal(root));
  }

  private uncheckedPresenter({ kind, shape }: JsonResult, fields?: string): string {
    const present = kind === "object" ? "presentUnchecked" : "presentUncheckedWrapped";
    return `(value) => ${this.module.call(present, this.uncheckedTypes.ref(shape), "value", fields)}`;
  }

  private entry(role: string, shape: Shape, code: () => string): string {
    return this.module.define(this.graph.identity(role, shape), "value", () => `return ${code()};`);
  }
}
