// Splits a generated function into a template and its constants: literals, keys, and the other functions that it names.

import { createRequire } from "node:module";
import type { AnyNode, Program, Property } from "acorn";
import { literal } from "../values/module.ts";

/** The name of another generated function or constant. */
export class Reference {
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }
}

export type Value = string | number | boolean | null | Reference | Value[] | Map<string, Value>;

export interface Constant {
  value: Value;
  /** As it would stand in the template. */
  code: string;
}

export interface SplitFunction {
  /** The code before, between and after the constants: statements that return the function. */
  pieces: string[];
  constants: Constant[];
}

export interface Source {
  name: string;
  /** Declares `name`. */
  code: string;
  /** Whether this is the name of another declaration. */
  refersTo(name: string): boolean;
  /** Whether the keys that it reads stay in the template, where V8 reads them fastest. */
  keepsKeys: boolean;
}

/** A template has the same name for itself whichever function it is. */
const OWN_NAME = "itself";

/** A name or a literal of the code, and what takes its place. */
type Cut = { start: number; end: number; before?: string; constant?: Constant; after?: string };

export function splitFunction({ name, code, refersTo, keepsKeys }: Source): SplitFunction {
  // Only a large server needs the parser, so no other build waits for it to load.
  const { parse } = createRequire(import.meta.url)("acorn") as typeof import("acorn");
  const program: Program = parse(code, { ecmaVersion: "latest" });
  const cuts: Cut[] = [];

  /** `isCold` holds in a function with no parameters, which describes something and runs once. */
  function visit(node: AnyNode, isCold: boolean): void {
    const { start, end } = node;
    const value = dataOf(node, refersTo);
    if (value !== undefined && isConstant(value, isCold)) {
      cuts.push({ start, end, before: " ", constant: { value, code: code.slice(start, end) }, after: " " });
    } else if (node.type === "Identifier") {
      if (node.name === name) cuts.push({ start, end, before: OWN_NAME });
    } else if (node.type === "MemberExpression" && (!node.computed || node.property.type === "Literal")) {
      visit(node.object, isCold);
      const key = node.property.type === "Identifier" ? node.property.name : dataOf(node.property, refersTo);
      const isOfVariable = node.object.type === "Identifier" && /^[a-z]/.test(node.object.name);
      if (keepsKeys || !isOfVariable || typeof key !== "string") return;
      const constant = { value: key, code: literal(key) };
      if (node.computed) cuts.push({ start: node.property.start, end: node.property.end, constant });
      else cuts.push({ start: node.object.end, end, before: node.optional ? "?.[" : "[", constant, after: "]" });
    } else if (node.type === "CallExpression" && node.callee.type === "Identifier" && node.callee.name === "require") {
      // The bundler must see which module it is.
    } else if (node.type === "Property" && !node.computed) {
      visit(node.value, isCold);
    } else if (node.type === "BinaryExpression" && node.left.type === "UnaryExpression") {
      // V8 knows a test of `typeof` only with its literal.
      visit(node.left, isCold);
      if (node.left.operator !== "typeof") visit(node.right, isCold);
    } else {
      for (const child of childrenOf(node)) visit(child, "params" in node ? node.params.length === 0 : isCold);
    }
  }

  visit(program, false);
  cuts.sort((a, b) => a.start - b.start);
  const isOneFunction = program.body.length === 1;
  const split: SplitFunction = { pieces: [], constants: [] };
  let piece = isOneFunction ? "return " : "{\n";
  let at = 0;
  for (const { start, end, before = "", constant, after = "" } of cuts) {
    piece += code.slice(at, start) + before;
    at = end;
    if (!constant) continue;
    split.pieces.push(piece);
    split.constants.push(constant);
    piece = after;
  }
  split.pieces.push(`${piece}${code.slice(at)}${isOneFunction ? ";" : `\nreturn ${OWN_NAME};\n}`}`);
  return split;
}

function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");
}

export function isCompound(value: Value): value is Value[] | Map<string, Value> {
  return Array.isArray(value) || value instanceof Map;
}

export function referencesIn(value: Value): string[] {
  if (value instanceof Reference) return [value.name];
  return isCompound(value) ? [...value.values()].flatMap(referencesIn) : [];
}

/** An object is slower to make from data than from code, which does not matter in the description of a type. */
function isConstant(value: Value, isCold: boolean): boolean {
  if (isCompound(value)) return isCold || referencesIn(value).length > 0;
  return value !== null && typeof value !== "boolean";
}

/** Of an expression that holds nothing but literals and references. */
function dataOf(node: AnyNode | null, refersTo: Source["refersTo"]): Value | undefined {
  switch (node?.type) {
    case "Literal":
      return node.regex || node.bigint ? undefined : (node.value as Value);
    case "Identifier":
      return refersTo(node.name) ? new Reference(node.name) : undefined;
    case "ArrayExpression": {
      const items = node.elements.map((item) => dataOf(item, refersTo));
      return items.includes(undefined) ? undefined : (items as Value[]);
    }
    case "ObjectExpression": {
      const members = new Map<string, Value>();
      for (const member of node.properties) {
        if (member.type !== "Property" || member.computed) return undefined;
        const value = dataOf(member.value, refersTo);
        if (value === undefined) return undefined;
        members.set(keyOf(member), value);
      }
      return members;
    }
    default:
      return undefined;
  }
}

function keyOf({ key }: Property): string {
  return key.type === "Literal" ? String(key.value) : (key as { name: string }).name;
}
