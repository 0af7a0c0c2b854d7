// What the checker alone would lose: aliases of primitives, the order of the source, and what may cross in each direction.
import { beforeAll, describe, expect, test } from "vitest";
import { propertiesOf, readSource } from "./support.ts";

const SOURCE = `
import type { ContentBlock, ImageContent, Int, ToolResult } from "nbmcp";

/** An address. @format email */
type Email = string;
/** @format uri */
type Link = string;
/** @minimum 0 @maximum 100 @multipleOf 4 */
type Percent = number;
interface User { /** In years. @minimum 0 */ age: Int; mail?: Email | null; friends: Email[] }
interface Page<T> { items: T[] }
interface Counts extends Page<Int> { total: number }
type Maybe<T> = T | null;
type Outcome<T> = { ok: true; value: T } | { ok: false };

/** @tool */
export function aliases(
  either: Email | Link, orNone: Email | "none", orAuto: Percent | -1, whole: Page<Int>, plain: Page<number>,
  inherited: Counts, maybe: Maybe<Int>, outcome: Outcome<Int>, age: User["age"], partial: Partial<User>,
  flags: { [K in keyof User]: boolean }, record: Record<string, Int>, map: Map<Email, Set<Int>>,
  tuple: [Int, Email?, ...Percent[]], branded: Int & { __brand: "Id" },
  /** @minimum 10 @maximum 200 @multipleOf 6 */ narrowed: Percent,
) {}

type Early = "a" | "m" | "z";
const SIZES = ["z", "m", "a"] as const;
enum Level { Low, /** Loud. */ High }
interface Keys { z: 1; m: 2; a: 3 }

/** @tool */
export function order(
  early: Early, written: "z" | "m" | "a", listed: (typeof SIZES)[number], keys: keyof Keys,
  excluded: Exclude<"z" | "q" | "m" | "a", "q">, record: Record<"z" | "m" | "a", 1>, omitted: Omit<Keys, "q">, level: Level,
) { return { written }; }

/** @tool */
export function patterns(
  mail: \`\${string}@\${string}.\${string}\`, size: \`\${number}px\`, loud: Uppercase<string>, arrow: \`\${string}->\${number}\`,
  /** @pattern ^[\\w-.]+\\@\\-{x}$ */ sloppy: string,
  /** @pattern /^a+$/ */ slashed: string,
) {}

class Money { #cents = 1; private rate = 2; amount = 1; get twice() { return 2; } add() {} format = () => ""; }
class Id { toJSON() { return "id"; } }
class Failure extends Error { status = 500; }
class Point extends Object { x = 0; }
/** @tool */
export function instances() { return { money: new Money(), id: new Id(), failure: new Failure(), point: new Point() }; }

/** @tool */ export async function text(): Promise<"a" | "b"> { return "a"; }
/** @tool */ export async function nothing() {}
/** @tool */ export function throws(): never { throw new Error(); }
/** @tool */ export function parsed() { return JSON.parse("1"); }
/** @tool */ export function exact(): ToolResult { return { content: [] }; }
/** @tool */ export function blocks(): ContentBlock[] { return []; }
/** @tool */ export function image(): ImageContent { return { type: "image", data: "", mimeType: "" }; }
/** @tool */ export function loose() { return [{ type: "text", text: "" }, { type: "image", data: Buffer.of(), mimeType: "" }]; }
/** @tool */ export function lookalike() { return { type: "text" as const, text: "", author: "" }; }
/** @tool */ export function either(a: boolean) { return a ? { a } : { b: 1 }; }
/** @tool */ export function lookup() { return new Map([["a", 1]]); }
/** @tool */ export function perhaps(a: boolean) { return a ? { a } : undefined; }
/** @tool */ export function found(a?: User) { if (a) return a; return {}; }
/** @tool */ export function caught(a: User) { return Promise.resolve(a).catch(() => ({})); }
/** @tool */ export function when() { return new Date(); }
/** @tool */ export async function* chunks() { yield 1; }
/** @tool @bfast raw */ export function packed() { return [1]; }
/** @tool @bfast */ export function* packets() { yield [1]; }
`;

let read: ReturnType<typeof readSource>;
beforeAll(() => {
  read = readSource(SOURCE);
});

const INT = { kind: "number", integer: true };
const EMAIL = { kind: "string", format: "email", description: "An address." };
const PERCENT = { kind: "number", minimum: 0, maximum: 100, multipleOf: 4 };
const valuesOf = (union: any) => union.members.map((member: any) => member.value);

describe("an alias's constraints", () => {
  test("reach through generics, inheritance, lookups and containers", () => {
    const { whole, plain, inherited, maybe, outcome, age, record, map, tuple, branded } = read.argumentsOf("aliases");
    expect(propertiesOf(whole).items.items).toEqual(INT);
    expect(propertiesOf(plain).items.items).toEqual({ kind: "number" });
    expect(propertiesOf(inherited).items.items).toEqual(INT);
    expect(maybe.members).toEqual([INT, { kind: "null" }]);
    expect(propertiesOf(outcome.members[0]).value).toEqual(INT);
    expect(age).toEqual({ ...INT, minimum: 0, description: "In years." });
    expect(record.indexes).toEqual([{ value: INT }]);
    expect(map).toEqual({ kind: "map", key: EMAIL, value: { kind: "set", items: INT } });
    expect(tuple).toEqual({ kind: "tuple", leading: [INT, EMAIL], required: 1, rest: PERCENT, trailing: [] });
    expect(branded).toEqual(INT);
  });

  test("stay with their own member of a union that the checker merges", () => {
    const { either, orNone, orAuto } = read.argumentsOf("aliases");
    expect(either.members).toEqual([EMAIL, { kind: "string", format: "uri" }]);
    expect(orNone.members).toEqual([EMAIL, { kind: "literal", value: "none" }]);
    expect(orAuto.members).toEqual([PERCENT, { kind: "literal", value: -1 }]);
  });

  test("survive a mapped type only if it keeps the property's type", () => {
    const { partial, flags } = read.argumentsOf("aliases");
    expect(propertiesOf(partial).age).toMatchObject({ ...INT, minimum: 0 });
    expect(propertiesOf(flags).age).toEqual({ kind: "boolean", description: "In years." });
  });

  test("still hold where a use adds its own", () => {
    expect(read.argumentsOf("aliases").narrowed).toEqual({ kind: "number", minimum: 10, maximum: 100, multipleOf: 12 });
  });
});

describe("the order of the source", () => {
  test.each(["written", "listed", "keys", "excluded"])("holds for the values of %s", (name) => {
    expect(valuesOf(read.argumentsOf("order")[name])).toEqual(["z", "m", "a"]);
  });

  test.each(["record", "omitted"])("holds for the keys of %s", (name) => {
    expect(Object.keys(propertiesOf(read.argumentsOf("order")[name]))).toEqual(["z", "m", "a"]);
  });

  test("holds in an inferred result", () => {
    expect(valuesOf(propertiesOf(read.tool("order").result.shape).written)).toEqual(["z", "m", "a"]);
  });
});

test("the members of a numeric enum go with their names", () => {
  expect(read.argumentsOf("order").level.members).toEqual([
    { kind: "literal", value: 0, description: "Low" },
    { kind: "literal", value: 1, description: "High: Loud." },
  ]);
});

test.each([
  ["mail", ["a@b.c", "@.", "a@@b..c"], ["a.b@c", "a@b"]],
  ["size", ["1px", "-1.5px", "1e3px"], ["px", "1 px", "onepx"]],
  ["loud", ["ÉA 1", ""], ["Ab", "é"]],
  ["arrow", ["a-b->1"], ["a->b", "a>1"]],
  ["sloppy", ["a-b.c@-{x}"], ["a,b@-{x}"]],
  ["slashed", ["aa"], ["/aa/"]],
])("the pattern of %s compiles under the u flag and means what was written", (name, good, bad) => {
  const pattern = new RegExp(read.argumentsOf("patterns")[name].patterns[0], "u");
  expect([...good, ...bad].filter((text) => pattern.test(text))).toEqual(good);
});

test("an instance in a result is its public data, or what its toJSON returns", () => {
  const { money, id, failure, point } = propertiesOf(read.tool("instances").result.shape);
  expect(Object.keys(propertiesOf(money))).toEqual(["amount", "twice"]);
  expect(id).toEqual({ kind: "toJSON", returns: { kind: "string" } });
  expect(Object.keys(propertiesOf(failure))).toEqual(["status", "name", "message"]);
  expect(Object.keys(propertiesOf(point))).toEqual(["x"]);
});

test.each([
  ["text", "text"],
  ["nothing", "nothing"],
  ["throws", "nothing"],
  ["parsed", "dynamic"],
  ["exact", "toolResult"],
  ["blocks", "content"],
  ["image", "content"],
  ["loose", "content"],
  ["lookalike", "object"],
  ["either", "object"],
  ["lookup", "object"],
  ["perhaps", "wrapped"],
  ["when", "wrapped"],
  ["chunks", "stream"],
  ["packed", "bfast"],
  ["packets", "bfastStream"],
])("the result of %s is %s", (name, kind) => {
  const { result } = read.tool(name);
  expect(result.kind).toBe(kind);
  expect("otherwise" in result).toBe(name === "loose");
  if ("compress" in result) expect(result.compress).toBe(name === "packets");
});

test.each(["found", "caught"])("the empty object that %s may return does not swallow the other result", (name) => {
  const { kind, shape } = read.tool(name).result;
  const keys = shape.members.map((member: any) => Object.keys(propertiesOf(read.model.types[member.name] ?? member)));
  expect([kind, keys]).toEqual(["object", [["age", "mail", "friends"], []]]);
});
