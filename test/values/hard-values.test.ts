// Values on which a careless validator or serializer takes exponential or quadratic time, and so never answers.

import { beforeAll, expect, test } from "vitest";
import { buildSource } from "../support/build.ts";
import { checkedServer } from "./checked-server.ts";

const SOURCE = `
type Twin = { next?: Twin; at?: Date; a?: number } | { next?: Twin; at?: Date; b?: number };
/** @tool */
export const twins = (args: { value: Twin }) => args;

interface Bag { /** @uniqueItems */ items: Bag[]; n?: number }
/** @tool */
export const distinct = (args: { bag: Bag }) => args.bag.items.length;

interface Fork { left?: Fork; right?: Fork; label: string }
const fork = (levels: number): Fork => {
  const half = levels > 0 ? fork(levels - 1) : undefined;
  return { left: half, right: half, label: "x".repeat(1000) };
};
/** @tool */
export const doubling = () => fork(100);
/** @tool */
export const doubling_unknown = (): unknown => fork(100);
/** @tool */
export const square = (): string[][] => Array(1e5).fill(Array(1e5).fill("x".repeat(100)));
/** @tool */
export const twin_cycle = (): Twin => { const twin: Twin = {}; twin.next = twin; return twin; };

/** @tool */
export const texts = (args: { n?: number; list?: number[]; any?: unknown[]; bytes?: Uint8Array; /** @pattern ^(a|b)*$ */ ab?: string }) =>
  args.bytes?.length ?? 0;

${Array.from({ length: 40 }, (_, at) => `type Wide${at} = { a: Wide${at + 1}; x?: 1 } | { a: Wide${at + 1}; y?: 1 };`).join("\n")}
type Wide40 = number;
/** @tool */
export const wide = (args: { value: Wide0 }) => args;
`;

const nest = (levels, key, innermost) =>
  Array.from({ length: levels }).reduce((inner) => ({ [key]: inner }), innermost);

let server: any;
beforeAll(async () => {
  server = await checkedServer(await buildSource(SOURCE));
});

test("overlapping recursive unions are checked, repaired, revived and sent at any depth", async () => {
  const at = "2026-03-01T08:00:00.000Z";
  await server.echoes("twins", { value: nest(240, "next", { b: 1, at }) });
  expect(await server.gives("twins", { value: nest(240, "next", { b: "1" }) })).toEqual({
    value: nest(240, "next", { b: 1 }),
  });
  const message = await server.refuses("twins", { value: nest(240, "next", { b: true }) });
  expect(message).toMatch(/value\.next.*next\.b: expected a number, got true\.$/);
  expect(message.length).toBeLessThan(500);
});

test("a finite type that expands exponentially builds, with a small schema", async () => {
  await server.echoes("wide", { value: nest(40, "a", 1) });
  expect(await server.refuses("wide", { value: nest(40, "a", true) })).toContain("expected a number, got true");
  expect(JSON.stringify(server.tools.wide.inputSchema).length).toBeLessThan(5000);
});

test("a chain of 4,000 types, each naming the next, builds and is served", async () => {
  const link = (at) => `interface Link${at} { a?: Link${at + 1}; b?: Link${at + 1} }`;
  const chained = await checkedServer(
    await buildSource(`
      ${Array.from({ length: 4000 }, (_, at) => link(at)).join("\n")}
      type Link4000 = number;
      /** @tool */
      export const chain = (args: { value: Link0 }) => args;
    `),
  );
  await chained.echoes("chain", { value: nest(200, "a", { b: {} }) });
  expect(await chained.refuses("chain", { value: nest(200, "b", true) })).toContain(
    "expected an object with the keys a, b, got true",
  );
  expect(JSON.stringify(chained.tools.chain.inputSchema).length).toBeLessThan(5000);
});

test("many objects are found distinct, or not", async () => {
  const items = Array.from({ length: 50_000 }, (_, n) => ({ items: [], n }));
  const buried = (inner) =>
    Array.from({ length: 100 }).reduce((bag) => ({ items: [bag, { items: [] }] }), { items: inner });
  expect(await server.gives("distinct", { bag: buried(items) })).toEqual({ result: 2 });
  expect(await server.gives("distinct", { bag: buried([...items, { items: [], n: "-1" }]) })).toEqual({ result: 2 });
  expect(await server.refuses("distinct", { bag: { items: [...items, { n: 5, items: [] }] } })).toContain("distinct");
});

test.each(["doubling", "doubling_unknown", "square"])(
  "a result that repeats its parts without end is refused: %s",
  async (tool) => {
    expect(await server.refuses(tool, {})).toContain("is too large to send");
  },
);

test("a cycle through overlapping members is named", async () => {
  expect(await server.refuses("twin_cycle", {})).toContain("result.next contains itself");
});

test("a message stays short however much is wrong", async () => {
  const long = "x".repeat(1_000_000);
  const manyKeys = Object.fromEntries(Array.from({ length: 50_000 }, (_, at) => [`key${at}`, 1]));
  for (const args of [
    { n: long },
    { [long]: 1 },
    { list: Array(500_000).fill("x") },
    manyKeys,
    { n: `1${"0".repeat(1e6)}` },
  ]) {
    expect((await server.refuses("texts", args)).length).toBeLessThan(1000);
  }
});

test("JSON text cannot carry more nesting than a message may have", async () => {
  expect(await server.refuses("texts", { any: `${"[".repeat(100_000)}${"]".repeat(100_000)}` })).toContain(
    "any: expected an array",
  );
});

test("megabytes of base64 arrive, and text that overflows a pattern is refused", async () => {
  expect(await server.gives("texts", { bytes: Buffer.alloc(9e6, 7).toString("base64") })).toEqual({ result: 9e6 });
  expect(await server.refuses("texts", { ab: "a".repeat(15e6) })).toContain("too long");
});
