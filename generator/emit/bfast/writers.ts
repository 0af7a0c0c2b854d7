// Writers: functions of (writer, value, depth) that check a value and put its declared keys in a packet.

import type { ObjectShape, Shape } from "../../model.ts";
import { describeType } from "../schema/describe.ts";
import { oneOf, resolve, type ShapeOf } from "../schema/shapes.ts";
import { mayBeAbsent } from "../schema/wire.ts";
import { byPosition, Emitter, isAmong } from "../values/emitter.ts";
import type { ValueCompiler } from "../values/index.ts";
import { literal } from "../values/module.ts";
import { CONTAINERS, lengthTest, type Predicates, tupleItems } from "../values/predicates.ts";
import { caseLabels, findTag, tagShape, writingOrder } from "../values/unions.ts";
import { keylessRefusalCode, overlapCode } from "../values/writing.ts";
import { expectedValue } from "./expected.ts";

/** The writers of one encoder, whose key indexes are written into them. */
export class PacketWriters extends Emitter {
  private readonly predicates: Predicates;
  private readonly values: ValueCompiler;
  /** Keeps these writers apart from those of other encoders. */
  private readonly variant: string;
  private readonly knownKeys: Map<string, number>;

  constructor(values: ValueCompiler, root: Shape, knownKeys: Map<string, number>) {
    super(values.module, values.graph);
    this.predicates = values.predicates;
    this.values = values;
    this.variant = String(this.graph.idOf(resolve(root, this.types)));
    this.knownKeys = knownKeys;
  }

  writer(shape: Shape): string {
    const target = resolve(shape, this.types);
    if (target.kind === "raw") return this.writer(target.declared);
    if (target.kind === "unknown") return this.module.runtime("writeUnknown");
    return this.module.define(
      this.graph.identity("encode", target, this.variant),
      "writer, value, depth, key",
      () => (CONTAINERS.has(target.kind) ? `${this.applyToJSON("key")}\n` : "") + this.bodyOf(target),
    );
  }

  private bodyOf(shape: Shape): string {
    switch (shape.kind) {
      case "object":
        return this.object(shape);
      case "array":
      case "set":
      case "tuple":
        return this.list(shape);
      case "typedArray":
        return this.typedArray(shape);
      case "map":
        return this.map(shape);
      case "toJSON":
        return `${this.expectClass(shape)}\n${this.writer(shape.returns)}(writer, ${this.module.call("applyToJSON", "value", "key")}, depth);`;
      case "union":
        return this.union(shape);
      default:
        return this.leaf(shape, "value") ?? `${this.refuse("misfit", shape, "value")};`;
    }
  }

  /** Statements that write a part of a container, which is in the variable `item`. */
  private item(shape: Shape): string {
    return this.leaf(resolve(shape, this.types), "item") ?? `${this.writer(shape)}(writer, item, depth + 1, step);`;
  }

  /** Statements that write a value in line, if it has no parts. */
  private leaf(shape: Shape, value: string): string | undefined {
    const write = writeLeaf(shape, value);
    if (!write) return undefined;
    const expected = expectedValue(shape, this.types);
    const isBare = expected === `a ${shape.kind}` || shape.kind === "boolean";
    if (isBare && shape.kind === "number")
      return `if (Number.isFinite(${value})) ${write};\nelse ${this.module.call("notANumber", value)};`;
    const fits = this.predicates.test(shape, value);
    return `if (${fits}) ${write};\nelse ${this.refuse(isBare ? "mismatch" : "misfit", shape, value)};`;
  }

  private object(shape: ObjectShape): string {
    const { properties, indexes } = shape;
    const members = properties.map((property) => {
      const index = this.knownKeys.get(property.name);
      const key = index === undefined ? "writer.key(step, depth);" : `writer.knownKey(${index}, depth);`;
      const write = `step = ${literal(property.name)};\n${key}\n${this.item(property.shape)}`;
      const optional = mayBeAbsent(property, this.types, "output");
      return `item = ${this.read("value", property.name)};\n${optional ? `if (item !== undefined) {\n${write}\n}` : write}`;
    });
    if (indexes.length > 0) {
      const declared = isAmong(properties.map(({ name }) => name));
      members.push(`for (const name of Object.keys(value)) {
        const write = ${declared} ? undefined : ${this.byKey(indexes, (value) => this.writer(value), "undefined")};
        if (write === undefined || (item = value[name]) === undefined) continue;
        writer.key((step = name), depth);
        write(writer, item, depth + 1, step);
      }`);
    }
    const check = `${this.module.call("expectObject", "value")};${keylessRefusalCode(this.module, this.predicates, shape)}`;
    return `${check}\nwriter.object();\n${this.withPath(members.join("\n"))}\nwriter.endObject();`;
  }

  private list(shape: ShapeOf<"array" | "set" | "tuple">): string {
    const items = shape.kind === "set" ? "[...value]" : shape.kind === "tuple" ? tupleItems(shape, "value") : "value";
    const write =
      shape.kind === "tuple"
        ? `(${byPosition(shape, (item) => this.writer(item))})(writer, item, depth + 1, step);`
        : this.item(shape.items);
    const loop = `for (let index = 0; index < length; index++) {\nitem = items[(step = index)];\n${write}\n}`;
    return `${this.expectClass(shape)}
      const items = ${items}, { length } = items;
      ${this.expectLength(shape, "length")}
      writer.list(length, depth);
      ${this.withPath(loop)}`;
  }

  /** Copied whole, with any NaN or infinity in it, as every reader keeps those in a float array. */
  private typedArray(shape: ShapeOf<"typedArray">): string {
    const write = shape.class.startsWith("Big") ? this.untyped() : "writer.floats(value);";
    return `${this.expectClass(shape)}\n${this.expectLength(shape, "value.length")}\n${write}`;
  }

  private map(shape: ShapeOf<"map">): string {
    const expected = literal(`a Map whose keys are each ${describeType(shape.key, this.types)}`);
    const loop = `for (const [name, item] of value) {
      step = undefined;
      if (!(${this.predicates.test(shape.key, "name")})) ${this.module.call("misfit", "value", expected)};
      writer.key((step = ${this.module.call("mapKeyText", "value", "name")}), depth);
      ${this.item(shape.value)}
    }`;
    return `${this.expectClass(shape)}\nwriter.object();\n${this.withPath(loop)}\nwriter.endObject();`;
  }

  private union(shape: Shape): string {
    const order = writingOrder(shape, this.types, (target) => this.predicates.classTest(target, "value"));
    if (!order) return this.untyped();
    const { primitives, byClass } = order;
    const branches = [];
    if (primitives.length > 0) {
      branches.push(`if (${this.predicates.test(oneOf(primitives), "value")}) ${this.untyped()}`);
    }
    for (const [test, group] of byClass) branches.push(`if (${test}) {\n${this.choice(group)}\n}`);
    return [...branches, `${this.refuse("misfit", shape, "value")};`].join("\nelse ");
  }

  /** Statements that write a value of one of these members, which are all of one class. */
  private choice(members: Shape[]): string {
    const tagged = findTag(members, this.types);
    if (!tagged) return `${this.overlap(members)};`;
    const arms = tagged.cases.map((each) => `${caseLabels(each.values)} return ${this.overlap(each.members)};`);
    const tag = this.read("value", tagged.tag);
    return `${this.applyToJSONOfObject()}\nswitch (${tag}) {\n${arms.join("\n")}\n}\n${this.refuse("misfit", tagShape(tagged), tag, literal(tagged.tag))};`;
  }

  private overlap(members: Shape[]): string {
    const union = oneOf(members);
    if (members.length === 1) return `${this.writer(union)}(writer, value, depth, key)`;
    const write = (member: Shape): string => this.writer(member);
    const overlap = this.module.lazy(this.graph.identity("encodedOverlap", union, this.variant), () =>
      overlapCode(members, this.types, this.predicates, this.values.resultTypes, write),
    );
    return this.module.call("writeUnion", overlap, "writer", "value", "depth", "key");
  }

  /** A statement that writes `value` by what it is. */
  private untyped(): string {
    return `${this.module.call("writeUnknown", "writer", "value", "depth", "key")};`;
  }

  /** Adds the variable `step` to the path of whatever breaks in `body`. */
  private withPath(body: string): string {
    return `let step, item;\ntry {\n${body}\n} catch (error) {\n${this.module.call("within", "error", "step")};\n}`;
  }

  private expectClass(shape: Shape): string {
    return `if (!(${this.predicates.classTest(shape, "value")})) ${this.refuse("mismatch", shape, "value")};`;
  }

  private expectLength(shape: ShapeOf<"array" | "set" | "tuple" | "typedArray">, length: string): string {
    const fits = lengthTest(shape, length);
    if (!fits) return "";
    const expected = describeType({ ...shape, uniqueItems: undefined }, this.types);
    return `if (!(${fits})) ${this.module.call("misfit", "value", literal(expected))};`;
  }

  private refuse(how: "mismatch" | "misfit", shape: Shape, value: string, key?: string): string {
    return this.module.call(how, value, literal(expectedValue(shape, this.types)), key);
  }
}

/** An expression that writes a value which fits, if its shape has no parts. */
function writeLeaf(shape: Shape, value: string): string | undefined {
  switch (shape.kind) {
    case "string":
    case "number":
    case "boolean":
    case "bigint":
    case "date":
      return `writer.${shape.kind}(${value})`;
    case "literal":
      return `writer.${typeof shape.value}(${value})`;
    case "null":
    case "undefined":
      return "writer.null()";
    case "url":
      return `writer.string(${value}.href)`;
    case "bytes":
      return `writer.bytes(${shape.class === "ArrayBuffer" ? `new Uint8Array(${value})` : value})`;
    default:
      return undefined;
  }
}
