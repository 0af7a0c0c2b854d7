// Presenters for small objects of scalars. A result holds its JSON twice, once as text. Here both are put together
// from pieces that the build has escaped, in half the time that escaping the whole would take.

import type { ObjectShape, Property, Shape } from "../../model.ts";
import { describeType } from "../schema/describe.ts";
import { literalsOf, membersOf, resolve } from "../schema/shapes.ts";
import { mayBeAbsent } from "../schema/wire.ts";
import { Appender } from "./appender.ts";
import { Emitter } from "./emitter.ts";
import type { TypeGraph } from "./graph.ts";
import { type GeneratedModule, literal } from "./module.ts";
import { asResult, type Predicates } from "./predicates.ts";

/** With more, one native escape of the whole text is as quick. */
const MOST_KEYS = 8;

interface Scalar {
  /** An expression for its JSON, without any quotes. It throws if the value does not fit. */
  code: string;
  isQuoted: boolean;
  mayNeedEscapes?: boolean;
}

const escaped = (text: string): string => literal(text).slice(1, -1);

function scalarKind(shape: Shape): string | undefined {
  if (shape.kind === "literal") return typeof shape.value;
  return ["string", "number", "boolean", "date"].includes(shape.kind) ? shape.kind : undefined;
}

export class FlatPresenters extends Emitter {
  private readonly predicates: Predicates;

  constructor(module: GeneratedModule, graph: TypeGraph, predicates: Predicates) {
    super(module, graph);
    this.predicates = predicates;
  }

  /** The body of a function of `value`, if the object has a few keys, each always there and holding a scalar. */
  body({ properties, indexes }: ObjectShape): string | undefined {
    if (indexes.length > 0 || properties.length === 0 || properties.length > MOST_KEYS) return undefined;
    const scalars = properties.flatMap((property, index) => this.scalar(property, `given_${index}`) ?? []);
    if (scalars.length < properties.length) return undefined;

    const json = (to: Appender, spell: (text: string) => string): Appender => {
      for (const [index, { isQuoted }] of scalars.entries()) {
        const quote = isQuoted ? '"' : "";
        const key = literal(properties[index]?.name);
        to.text(spell(`${index === 0 ? "{" : ","}${key}:${quote}`));
        to.code(`text_${index}`).text(spell(quote));
      }
      return to.text("}");
    };
    const asText = json(new Appender("empty").text('"content":[{"type":"text","text":"'), escaped).text('"}]');
    const unchanged = scalars.flatMap(({ mayNeedEscapes }, index) =>
      mayNeedEscapes ? `text_${index} === given_${index}` : [],
    );
    return [
      `${this.module.call("expectObject", "value")};`,
      ...properties.map(
        ({ name }, index) =>
          `const given_${index} = ${this.read("value", name)}, text_${index} = ${scalars[index]?.code};`,
      ),
      `const structured = ${json(new Appender("empty"), (text) => text).takeSum()};`,
      ...(unchanged.length > 0
        ? [`if (!(${unchanged.join(" && ")})) return ${this.module.call("presentJson", "structured")};`]
        : []),
      `return { members: ${asText.takeSum()}, structured };`,
    ].join("\n");
  }

  private scalar(property: Property, value: string): Scalar | undefined {
    const { module, predicates, types } = this;
    const { shape } = property;
    const kinds = new Set(membersOf(shape, types).map((member) => scalarKind(resolve(member, types))));
    const [kind] = kinds;
    if (kinds.size !== 1 || kind === undefined || mayBeAbsent(property, types, "output")) return undefined;
    const key = literal(property.name);
    if (kind === "date") return { code: module.call("dateText", value, key), isQuoted: true };
    const isBare = describeType(asResult(resolve(shape, types)), types) === `a ${kind}`;
    const checked = isBare
      ? value
      : `${predicates.test(shape, value)} ? ${value} : ${predicates.misfit(shape, value, key)}`;
    if (kind === "number") return { code: module.call("numberText", checked, key), isQuoted: false };
    if (kind === "boolean")
      return { code: `${module.call("asBoolean", checked, key)} ? "true" : "false"`, isQuoted: false };
    const isPlain = literalsOf(shape, types)?.every((word) => escaped(String(word)) === word);
    return {
      code: isPlain ? checked : module.call("stringText", checked, key),
      isQuoted: true,
      mayNeedEscapes: !isPlain,
    };
  }
}
