// V8 scans all the code of a server at every start, and scans text several times as fast. Most generated functions of a
// large server differ from others only in their constants. So their code stands once, as a template, and each function
// is a row of JSON text, from which runtime/execute/merged-functions.ts makes it when a call first needs it.

import { ROWS_IN_CHUNK, TEMPLATES_IN_GROUP } from "../../../runtime/execute/merged-functions.ts";
import { type Declaration, literal } from "../values/module.ts";
import type { Uses } from "../values/ownership.ts";
import { isCompound, Reference, referencesIn, type SplitFunction, splitFunction, type Value } from "./template.ts";

/** Of functions that name one another. Making the first makes them all, on the stack. */
const LONGEST_CHAIN = 200;
/** Each function of a group of templates has room for as many constants as any other has. */
const MOST_MERGED_CONSTANTS = 500;

export interface Merged {
  /** Functions that each return some of the templates. */
  groups: string[];
  /** JSON texts, which hold the rows in order. */
  chunks: string[];
  /** The declarations that must stay as they are. */
  kept: Set<string>;
}

/**
 * Merges the `roots`, which get the first rows, and all that they lead to. `usedElsewhere` has the names that other
 * code uses.
 */
export function mergeFunctions(declarations: Map<string, Declaration>, roots: string[], usedElsewhere: Uses): Merged {
  const reachedFrom = (names: Iterable<string>): Set<string> => {
    const reached = new Set([...names].filter((name) => declarations.has(name)));
    for (const name of reached) {
      for (const used of declarations.get(name)?.uses ?? []) if (declarations.has(used)) reached.add(used);
    }
    return reached;
  };
  const repeated = reachedFrom([...declarations].flatMap(([, { isLoop, uses }]) => (isLoop ? [...uses] : [])));
  const functions = new Map<string, SplitFunction>();
  for (const [name, { code, uses, value }] of declarations) {
    if (value !== undefined) continue;
    const refersTo = (other: string): boolean => other !== name && uses.has(other) && declarations.has(other);
    functions.set(name, splitFunction({ name, code, refersTo, keepsKeys: repeated.has(name) }));
  }
  const kept = reachedFrom([...usedElsewhere, ...unmakeable(functions)]);
  for (const name of kept) if (functions.has(name)) functions.set(name, { pieces: [`return ${name};`], constants: [] });

  const rows = new Rows(declarations, functions, roots);
  const groups = inPartsOf(TEMPLATES_IN_GROUP, rows.templates).map((templates, group) => {
    const count = Math.max(...templates.map(({ columns }) => columns.length));
    const parameters = ["template", ...Array.from({ length: count }, (_, index) => parameterAt(index))];
    const cases = templates.map(({ code }, at) => `case ${group * TEMPLATES_IN_GROUP + at}: ${code}`);
    return `function (${parameters.join(", ")}) {\nswitch (template) {\n${cases.join("\n")}\n}\n}`;
  });
  return { groups, chunks: inPartsOf(ROWS_IN_CHUNK, rows.texts()).map((texts) => `[${texts.join(",")}]`), kept };
}

export function inPartsOf<Item>(size: number, items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

const parameterAt = (index: number): string => `constant$${index}`;

/** A function is made after those that it names. These break each circle, and each chain that is too long. */
function unmakeable(functions: Map<string, SplitFunction>): Set<string> {
  const found = new Set<string>();
  const heights = new Map<string, number | "open">();
  function heightOf(name: string, depth: number): number {
    const known = heights.get(name);
    if (typeof known === "number") return known;
    if (known === "open" || depth > LONGEST_CHAIN) found.add(name);
    if (found.has(name)) return 0;
    heights.set(name, "open");
    let height = 0;
    for (const { value } of functions.get(name)?.constants ?? []) {
      if (value instanceof Reference) height = Math.max(height, 1 + heightOf(value.name, depth + 1));
    }
    if (height > LONGEST_CHAIN) found.add(name);
    heights.set(name, found.has(name) ? 0 : height);
    return heightOf(name, depth);
  }
  for (const name of functions.keys()) heightOf(name, 0);
  return found;
}

interface Template {
  code: string;
  /** For each parameter, the constant of a function that gives it. */
  columns: number[];
}

/** What the functions agree on stays in the code, and constants that are equal in each function are one parameter. */
function templateOf(alike: SplitFunction[]): Template {
  const [{ pieces, constants }] = alike as [SplitFunction];
  const parameters = new Map<string, number>();
  const columns: number[] = [];
  const filled = constants.map(({ value, code }, column) => {
    const codes = alike.map((each) => each.constants[column]?.code);
    if (referencesIn(value).length === 0 && codes.every((other) => other === code)) return code;
    const key = literal(codes);
    if (!parameters.has(key)) parameters.set(key, columns.push(column) - 1);
    return parameterAt(parameters.get(key) as number) + (isCompound(value) ? "()" : "");
  });
  return { code: pieces.map((piece, at) => piece + (filled[at] ?? "")).join(""), columns };
}

/** Numbers the rows and the templates, so that what one tool needs lies together. */
class Rows {
  readonly templates: Template[] = [];
  private readonly declarations: Map<string, Declaration>;
  private readonly functions: Map<string, SplitFunction>;
  /** By the name of a function, or by a number. */
  private readonly indexes = new Map<string | number, number>();
  private readonly templateIndexes = new Map<SplitFunction, number>();

  constructor(declarations: Map<string, Declaration>, functions: Map<string, SplitFunction>, roots: string[]) {
    this.declarations = declarations;
    this.functions = functions;
    for (const root of roots) this.indexes.set(root, this.indexes.size);
    for (const root of roots) this.addNamedBy(root);

    const alike = new Map<string, SplitFunction[]>();
    for (const name of this.indexes.keys()) {
      const split = functions.get(name as string);
      if (!split) continue;
      const { pieces, constants } = split;
      const kinds = constants.map(({ value }) => isCompound(value));
      const key = literal(constants.length > MOST_MERGED_CONSTANTS ? name : [pieces, kinds]);
      if (!alike.has(key)) alike.set(key, []);
      alike.get(key)?.push(split);
    }
    // V8 compiles a group as a whole, so the templates that most tools need share the first.
    for (const some of [...alike.values()].sort((a, b) => b.length - a.length)) {
      for (const split of some) this.templateIndexes.set(split, this.templates.length);
      this.templates.push(templateOf(some));
    }
  }

  texts(): string[] {
    const texts: string[] = [];
    // Writing a row may add those of its numbers.
    for (const key of this.indexes.keys()) {
      const split = this.functions.get(key as string);
      const template = split && (this.templateIndexes.get(split) as number);
      const columns = template === undefined ? [] : (this.templates[template]?.columns ?? []);
      const constants = columns.map((column) => this.json(split?.constants[column]?.value ?? null));
      texts.push(split ? `[${[template, ...constants].join(",")}]` : literal(key));
    }
    return texts;
  }

  private addNamedBy(root: string): void {
    const added = [root];
    for (const name of added) {
      for (const named of this.functions.get(name)?.constants.flatMap(({ value }) => referencesIn(value)) ?? []) {
        if (this.indexes.has(named) || !this.functions.has(named)) continue;
        this.indexes.set(named, this.indexes.size);
        added.push(named);
      }
    }
  }

  private json(value: Value): string {
    if (Array.isArray(value)) return `[${value.map((item) => this.json(item)).join(",")}]`;
    if (value instanceof Map) {
      return `{${[...value].map(([key, item]) => `${literal(key)}:${this.json(item)}`).join(",")}}`;
    }
    if (!(value instanceof Reference) && typeof value !== "number") return literal(value);
    const key = typeof value === "number" ? value : (this.declarations.get(value.name)?.value ?? value.name);
    if (!this.indexes.has(key)) this.indexes.set(key, this.indexes.size);
    return String(this.indexes.get(key));
  }
}
