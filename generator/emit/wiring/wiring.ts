import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Handlebars from "handlebars";
import type { Model, Shape } from "../../model.ts";
import { type AcceptMode, VALUES_MODULE, ValueCompiler } from "../values/index.ts";
import { literal } from "../values/module.ts";
import type { Imports } from "./imports.ts";

type Reader = { accept: string; revive: string | undefined };

/** What the generated modules of one build share. */
export class Compilers {
  readonly model: Model;
  readonly values: ValueCompiler;

  constructor(model: Model) {
    this.model = model;
    this.values = new ValueCompiler(model.types);
  }

  /** The names of the `accept` and `revive` members for a shape. */
  reader(shape: Shape, mode: AcceptMode): Reader {
    return { accept: this.values.accepter(shape, mode), revive: this.values.reviver(shape) };
  }

  /** The same, for code that is not an operation's, and so imports both. */
  importedReader(imports: Imports, shape: Shape): Reader {
    const { accept, revive } = this.reader(shape, "value");
    return { accept: imports.add(VALUES_MODULE, accept), revive: revive && imports.add(VALUES_MODULE, revive) };
  }
}

/** An object literal: `data` goes in as JSON, `code` as it is. Undefined members are left out. */
export function objectCode(data: Record<string, unknown>, code: Record<string, string | undefined> = {}): string {
  return `{ ${membersCode(data, code).join(", ")} }`;
}

/** The members of such a literal. */
export function membersCode(data: Record<string, unknown>, code: Record<string, string | undefined>): string[] {
  const members = [...Object.entries(data).map(([key, value]) => [key, dataCode(value)]), ...Object.entries(code)];
  return members.flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${value}`));
}

/** A function that returns `code`. V8 makes no string of a literal in it before it is called, as it would in an arrow. */
export function lazily(code: string): string {
  return `function () { return ${code}; }`;
}

function dataCode(value: unknown): string | undefined {
  if (value === undefined) return undefined;
  const json = literal(value);
  // In an object literal this key would set the prototype.
  return json.includes('"__proto__":') ? `JSON.parse(${literal(json)})` : json;
}

const templates = new Map<string, Handlebars.TemplateDelegate>();

/** The pieces are code already, so nothing is escaped. */
export function render(name: string, pieces: object): string {
  let template = templates.get(name);
  if (template === undefined) {
    const text = readFileSync(createRequire(import.meta.url).resolve(`#templates/${name}.hbs`), "utf8");
    template = Handlebars.compile(text, { noEscape: true, strict: true });
    templates.set(name, template);
  }
  return template(pieces);
}
