// Presenters for small objects of scalars. A result holds its JSON twice, once as text. Here both are put together
// as strings, from pieces that the build has escaped, which is quicker than to write a few bytes and decode them.

import type { ObjectShape, Property, Shape } from "../../model.ts";
import { describeType } from "../schema/describe.ts";
import { literalsOf, membersOf, resolve } from "../schema/shapes.ts";
import { mayBeAbsent } from "../schema/wire.ts";
import { Emitter } from "./emitter.ts";
import type { TypeGraph } from "./graph.ts";
import { type GeneratedModule, literal } from "./module.ts";
import { asResult, type Predicates } from "./predicates.ts";

/** With more, a writer is as quick. */
const MOST_KEYS = 8;

interface Scalar {
  /** An expression for its JSON, without any quotes. It throws if the value does not fit. */
  code: string;
  isQuoted: boolean;
  /** `code` is undefined for a string that is long or needs escapes. */
  mayDecline?: boolean;
}

interface Member extends Scalar {
  key: string;
  /** The variables for its value, and for its JSON. */
  given: string;
  text: string;
}

/** An expression for the object's JSON between two texts, with each fixed piece of it as `spell` gives it. */
function jsonCode(members: Member[], spell: (piece: string) => string, before = "", after = ""): string {
  let fixed = `${before}{`;
  const terms = members.map(({ key, text, isQuoted }, index) => {
    const quote = isQuoted ? '"' : "";
    const lead = fixed + spell(`${index === 0 ? "" : ","}${literal(key)}:${quote}`);
    fixed = spell(quote);
    return `${literal(lead)} + ${text} + `;
  });
  return terms.join("") + literal(`${fixed}}${after}`);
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
    const members = properties.flatMap((property, index): Member[] => {
      // Numbered, so that a large server can merge the presenters of like objects.
      const given = `given${index}`;
      const scalar = this.scalar(property, given);
      return scalar ? [{ ...scalar, key: property.name, given, text: `text${index}` }] : [];
    });
    if (members.length < properties.length) return undefined;

    const content = jsonCode(members, escaped, '"content":[{"type":"text","text":"', '"}]');
    const declined = members.flatMap(({ mayDecline, text }) => (mayDecline ? `${text} === undefined` : []));
    const entries = members.flatMap(({ key, given }) => [literal(key), given]);
    return [
      this.applyToJSON(),
      `${this.module.call("expectObject", "value")};`,
      ...members.map(({ key, given, text, code }) => `const ${given} = ${this.read("value", key)}, ${text} = ${code};`),
      declined.length > 0
        ? `if (${declined.join(" || ")}) return ${this.module.call("presentScalars", ...entries)};`
        : "",
      `return { members: ${content}, structured: ${jsonCode(members, (piece) => piece)}, isBare: true };`,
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
    const target = asResult(resolve(shape, types));
    const isBare = target.kind === "boolean" || describeType(target, types) === `a ${kind}`;
    const checked = isBare
      ? value
      : `${predicates.test(shape, value)} ? ${value} : ${predicates.misfit(shape, value, key)}`;
    if (kind === "number") return { code: module.call("numberText", checked, key), isQuoted: false };
    if (kind === "boolean")
      return { code: `${module.call("asBoolean", checked, key)} ? "true" : "false"`, isQuoted: false };
    const isPlain = literalsOf(shape, types)?.every((word) => escaped(String(word)) === word);
    return {
      code: isPlain ? checked : module.call("plainText", checked, key),
      isQuoted: true,
      mayDecline: !isPlain,
    };
  }
}
