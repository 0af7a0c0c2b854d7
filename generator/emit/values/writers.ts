// Writers: functions that check a returned value and write its JSON. See runtime/values/output.ts.

import type { IndexSignature, ObjectShape, Shape } from "../../model.ts";
import { describeType } from "../schema/describe.ts";
import { oneOf, resolve, type ShapeOf } from "../schema/shapes.ts";
import { elementOf, mayBeAbsent } from "../schema/wire.ts";
import { byPosition, Emitter, isAmong } from "./emitter.ts";
import { FlatPresenters } from "./flat.ts";
import type { TypeGraph } from "./graph.ts";
import { call, type GeneratedModule, literal, type RuntimeName } from "./module.ts";
import { asResult, CLASS_NAMES, CONTAINERS, lengthTest, type Predicates, tupleItems } from "./predicates.ts";
import type { ResultTypes } from "./result-types.ts";
import { findTag, switchOnTag, tagShape, writingOrder } from "./unions.ts";
import { keylessRefusalCode, overlapCode } from "./writing.ts";

export class Writers extends Emitter {
  private readonly predicates: Predicates;
  private readonly resultTypes: ResultTypes;
  private readonly flat: FlatPresenters;

  constructor(module: GeneratedModule, graph: TypeGraph, predicates: Predicates, resultTypes: ResultTypes) {
    super(module, graph);
    this.predicates = predicates;
    this.resultTypes = resultTypes;
    this.flat = new FlatPresenters(module, graph, predicates);
  }

  writer(shape: Shape): string {
    const target = resolve(shape, this.types);
    if (target.kind === "raw") return this.writer(target.declared);
    const plain = this.plainWriter(target);
    if (plain) return this.module.runtime(plain);
    const parameters = this.graph.isUnbounded(target) ? "value, key, trail = []" : "value, key";
    return this.define("write", target, parameters, (_, name) => this.bodyOf(target, name));
  }

  /** A `Present` for an object. Nearly every tool has its own, so where it can it is one function. */
  presenter(shape: Shape): string {
    return this.define("present", shape, "value", (target) => {
      const flat = target.kind === "object" && this.flat.body(target);
      return flat || `return ${this.module.call("present", this.writer(target), "value")};`;
    });
  }

  /** An expression for whether a key is to be written, where that is a matter of choice. */
  protected isChosen(_key: string): string | undefined {
    return undefined;
  }

  /** A call of the writer for a part of a value. `key` may be a call that writes the key, and returns it. */
  protected written(shape: Shape, value: string, key?: string): string {
    return call(this.writer(shape), value, key, this.graph.isUnbounded(shape) ? "trail" : undefined);
  }

  /** The runtime's writer, for a type that asks nothing of a value but its kind. */
  private plainWriter(shape: Shape): RuntimeName | undefined {
    const target = asResult(shape);
    if (target.kind === "unknown") return "writeAny";
    if (target.kind === "date") return "writeDate";
    if (target.kind === "boolean") return "writeBoolean";
    if (target.kind !== "string" && target.kind !== "number") return undefined;
    if (describeType(target, this.types) !== `a ${target.kind}`) return undefined;
    return target.kind === "string" ? "writeString" : "writeNumber";
  }

  protected bodyOf(shape: Shape, name: string): string {
    switch (shape.kind) {
      case "object":
        return this.container(shape, name, this.object(shape, name));
      case "array":
      case "set":
      case "tuple":
      case "typedArray":
        return this.container(shape, name, this.list(shape));
      case "map":
        return this.container(shape, name, this.map(shape));
      case "toJSON": {
        const json = this.module.call("applyToJSON", "value", "key");
        return this.container(shape, name, [this.classCheck(shape), `${this.written(shape.returns, json)};`]);
      }
      case "union":
        return this.unionBody(shape);
      default:
        return this.leafBody(shape);
    }
  }

  private leafBody(shape: Shape): string {
    let scalar = "value";
    if (shape.kind === "bigint") scalar = "String(value)";
    if (shape.kind === "url") scalar = "value.href";
    if (shape.kind === "bytes")
      scalar = this.module.call("toBase64", shape.class === "ArrayBuffer" ? "new Uint8Array(value)" : "value");
    const misfit = this.predicates.misfit(shape, "value", "key");
    return `if (${this.predicates.test(shape, "value")}) ${this.module.call("writeScalar", scalar)};\nelse ${misfit};`;
  }

  /** Adds a container's key to the path of whatever breaks inside it. */
  private container(shape: Shape, name: string, body: string[]): string {
    const { module } = this;
    const isGuarded = this.graph.isUnbounded(shape);
    const statements = [
      isGuarded && `${module.call("enter", "trail", "value", name)};`,
      CONTAINERS.has(shape.kind) && this.applyToJSON("key"),
      ...body,
      isGuarded && `${module.call("leave", "trail")};`,
    ];
    return `try {\n${statements.filter(Boolean).join("\n")}\n} catch (error) {\n${module.call("within", "error", "key")};\n}`;
  }

  private classCheck(shape: Shape): string {
    const expected =
      shape.kind === "typedArray"
        ? shape.class
        : shape.kind === "toJSON"
          ? "an object with toJSON()"
          : CLASS_NAMES[shape.kind];
    const mismatch = this.module.call("mismatch", "value", literal(expected ?? "an array"));
    return `if (!(${this.predicates.classTest(shape, "value")})) ${mismatch};`;
  }

  private object(shape: ObjectShape, writer: string): string[] {
    const { module } = this;
    const { properties, indexes } = shape;
    const names = properties.map(({ name }) => name);
    const members = properties.map((property, index) => {
      const value = this.read("value", property.name);
      const isThere = mayBeAbsent(property, this.types, "output") && `${value} !== undefined`;
      const condition = [this.isChosen(literal(property.name)), isThere].filter(Boolean).join(" && ");
      const write = `${this.written(property.shape, value, module.call("nextKey", `keys[${index}]`))};`;
      return condition ? `if (${condition}) ${write}` : write;
    });
    return [
      `${module.call("expectObject", "value")};`,
      keylessRefusalCode(module, this.predicates, shape),
      names.length > 0 ? `const keys = ${writer}.keys ??= ${module.call("encodeKeys", ...names.map(literal))};` : "",
      `${module.call("openObject")};`,
      ...members,
      ...(indexes.length > 0 ? this.otherMembers(indexes, names) : []),
      `${module.call("closeObject")};`,
    ];
  }

  private otherMembers(indexes: IndexSignature[], declared: string[]): string[] {
    const key = this.module.call("nextName", "name");
    return [
      "for (const name of Object.keys(value)) {",
      this.skipUnchosen("name"),
      "const item = value[name];",
      `if (item === undefined || ${isAmong(declared)}) continue;`,
      `${this.byKey(indexes, (shape) => this.written(shape, "item", key), "undefined")};`,
      "}",
    ];
  }

  private skipUnchosen(key: string): string {
    const isChosen = this.isChosen(key);
    return isChosen ? `if (!${isChosen}) continue;` : "";
  }

  private list(shape: ShapeOf<"array" | "set" | "tuple" | "typedArray">): string[] {
    const { module } = this;
    const items = shape.kind === "set" ? "[...value]" : shape.kind === "tuple" ? tupleItems(shape, "value") : "value";
    const lengthFits = lengthTest(shape, "length");
    const expected = literal(describeType({ ...shape, uniqueItems: undefined }, this.types));
    const write = (item: Shape): string => this.written(item, "items[index]", module.call("nextItem", "index"));
    const item = shape.kind === "typedArray" ? write(elementOf(shape)) : byPosition(shape, write);
    const each = shape.kind === "typedArray" ? elementOf(shape) : shape.kind === "tuple" ? undefined : shape.items;
    const holdsNumbers = each && this.plainWriter(resolve(each, this.types)) === "writeNumber";
    return [
      this.classCheck(shape),
      `const items = ${items}, { length } = items;`,
      lengthFits ? `if (!(${lengthFits})) ${module.call("misfit", "value", expected)};` : "",
      holdsNumbers ? `if (${module.call("putNumberList", "items")}) return;` : "",
      `${module.call("openList")};`,
      `for (let index = 0; index < length; index++) ${item};`,
      `${module.call("closeList")};`,
    ];
  }

  private map(shape: ShapeOf<"map">): string[] {
    const { module } = this;
    const expected = literal(`a Map whose keys are each ${describeType(shape.key, this.types)}`);
    return [
      this.classCheck(shape),
      `${module.call("openObject")};`,
      "for (const [name, item] of value) {",
      `if (!(${this.predicates.test(shape.key, "name")})) ${module.call("misfit", "value", expected)};`,
      this.skipUnchosen("String(name)"),
      `${module.call("nextName", "String(name)")};`,
      `${this.written(shape.value, "item", "name")};`,
      "}",
      `${module.call("closeObject")};`,
    ];
  }

  private unionBody(shape: ShapeOf<"union">): string {
    const order = writingOrder(shape, this.types, (target) => this.predicates.classTest(target, "value"));
    if (!order) return `return ${this.written({ kind: "unknown" }, "value", "key")};`;
    const { primitives, byClass } = order;
    const steps: string[] = [];
    if (primitives.length > 0) {
      const write = this.module.call("writeScalar", "value");
      steps.push(`if (${this.predicates.test(oneOf(primitives), "value")}) return ${write};`);
    }
    for (const [test, group] of byClass) steps.push(`if (${test}) {\n${this.choice(group)}\n}`);
    return [...steps, `return ${this.predicates.misfit(shape, "value", "key")};`].join("\n");
  }

  /** Statements that write a value of one of these members, which are all of one class. */
  private choice(members: Shape[]): string {
    const tagged = findTag(members, this.types);
    if (!tagged) return `return ${this.overlap(members)};`;
    const misfit = this.predicates.misfit(tagShape(tagged), this.read("value", tagged.tag), literal(tagged.tag));
    const otherwise = `try { ${misfit}; } catch (error) { ${this.module.call("within", "error", "key")}; }`;
    const cases = switchOnTag(tagged, "value", (some) => this.overlap(some));
    return `${this.applyToJSONOfObject("key")}\n${cases}\n${otherwise}`;
  }

  protected overlap(members: Shape[]): string {
    const union = oneOf(members);
    if (members.length === 1) return this.written(union, "value", "key");
    const write = (member: Shape): string => this.writer(member);
    const overlap = this.module.lazy(this.graph.identity("overlap", union), () =>
      overlapCode(members, this.types, this.predicates, this.resultTypes, write),
    );
    const trail = this.graph.isUnbounded(union) ? "trail" : undefined;
    return this.module.call("writeOverlap", overlap, "value", "key", trail);
  }
}
