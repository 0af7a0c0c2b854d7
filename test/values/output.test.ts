// Results are written as bytes into one reused buffer. JSON.stringify says what must come out.

import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { presentDynamic, serializeAny } from "../../runtime/values/any.ts";
import { asText } from "../../runtime/values/outcome.ts";
import { buildSource, ROOT } from "../support/build.ts";
import { connectOver, connectStdio, TRANSPORTS } from "../support/transports.ts";

const LONG_KEY = "k".repeat(65);

const SOURCE = `
import type { ToolResult } from "nbmcp";
type Mark = { kind: "point"; at: [number, number] } | { kind: "note"; text: string | null };
interface Item {
  first?: string;
  eightKey: number;
  a_key_of_17_bytes: boolean;
  'é"\\n': string;
  ${LONG_KEY}?: Date;
  marks: Mark[];
  byName: Record<string, number>;
  extra: unknown;
  children?: Item[];
}
const parse = (json: string) => JSON.parse(json, (key, value) => (key === "${LONG_KEY}" ? new Date(value) : value));
/** @tool */
export function typed(json: string): { items: Item[] } { return parse(json); }
/** @tool */
export function untyped(json: string): unknown { return parse(json); }
/**
 * @tool
 * @unchecked
 */
export function unchecked(json: string): { items: Item[] } { return parse(json); }
/** @tool */
export async function filled(text: string, count: number) { return { rows: Array<string>(count).fill(text) }; }
/**
 * @tool
 * @worker
 */
export function filled_by_worker(text: string, count: number) { return { rows: Array<string>(count).fill(text) }; }
/** @tool */
export function own_result(count: number, isError: boolean): ToolResult<string[]> {
  const link = { type: "resource_link" as const, uri: "a:b", name: "é", icons: [{ src: "a:c" }] };
  return { content: [link], structuredContent: Array(count).fill("語"), isError, _meta: { é: 1 } };
}
/** @resource rows://{count} */
export function rows(count: number) { return { rows: Array<string>(count).fill('é"') }; }
/** @tool */
export function media(length: number, mimeType: unknown): ToolResult<{ length: number }> {
  const data = new Uint8Array(length + 1).map((_, at) => at * 7).subarray(1);
  const audio = { type: "audio" as const, data, mimeType: mimeType as string, annotations: { priority: 1 }, secret: 1 };
  return { content: [{ type: "text", text: "é" }, audio], structuredContent: { length } };
}
/** @tool */
export function many_blocks(count: number) {
  const image = { type: "image" as const, data: new Uint8Array(10_000), mimeType: "image/png" };
  return [image, ...Array.from({ length: count }, () => ({ type: "text" as const, text: "" }))];
}
/** @tool */
export function repeat(text: string, times: number) { return text.repeat(times); }
/** @tool */
export function document(text: string, times: number) { return { text: text.repeat(times), times, at: new Date(0) }; }`;

const ASCII = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
const HALVES = ["\ud83d", "\ude00"];
const anyUnit = fc.constantFrom(...ASCII, ...'""\\\\\n\x80¢Üé\u2028語\ufeff\uffff😀', ...HALVES);
const plainUnit = fc.constantFrom(..."ab !#[]");
const name = fc.string({ unit: fc.constantFrom(...'az"\\\n\0é語😀'), maxLength: 9 });
const text = fc.oneof(
  fc.string({ unit: anyUnit, maxLength: 12 }),
  fc.string({ unit: plainUnit, maxLength: 70, size: "max" }),
  fc.string({ unit: fc.oneof({ arbitrary: plainUnit, weight: 9 }, anyUnit), maxLength: 120, size: "max" }),
);
const number = fc.oneof(
  fc.double({ noNaN: true, noDefaultInfinity: true }),
  fc.maxSafeInteger(),
  fc.tuple(fc.integer(), fc.integer({ min: -7, max: 11 })).map(([digits, places]) => Number(`${digits}e${-places}`)),
);
const date = fc.oneof(
  fc.date({ noInvalidDate: true }),
  fc.date({ noInvalidDate: true, min: new Date("-000002-01-01"), max: new Date("+010002-01-01") }),
);
const { item } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(text, number, fc.boolean(), fc.constant(null)),
    fc.array(tie("json"), { maxLength: 3 }),
    fc.dictionary(name, tie("json"), { maxKeys: 3 }),
  ),
  item: fc.record({
    first: fc.option(text, { nil: undefined }),
    eightKey: number,
    a_key_of_17_bytes: fc.boolean(),
    'é"\n': text,
    [LONG_KEY]: fc.option(date, { nil: undefined }),
    marks: fc.array(
      fc.oneof(
        fc.record({ kind: fc.constant("point"), at: fc.tuple(number, number) }),
        fc.record({ kind: fc.constant("note"), text: fc.option(text) }),
      ),
      { maxLength: 3 },
    ),
    byName: fc.dictionary(name, number, { maxKeys: 3 }),
    extra: tie("json"),
    children: fc.option(fc.array(tie("item"), { maxLength: 2 }), { nil: undefined, maxDepth: 2 }),
  }),
}));

const stringify = (value: unknown) =>
  JSON.stringify(value, (_, part) => (typeof part === "string" ? part.toWellFormed() : part));

/** A failure shows where the texts part, and not megabytes of both. */
function expectJson({ content, structuredContent }, expected: string) {
  for (const json of [content[0].text, JSON.stringify(structuredContent)]) {
    let at = json === expected ? json.length : 0;
    while (at < json.length && json[at] === expected[at]) at++;
    expect(json.slice(Math.max(at - 40, 0), at + 40)).toBe(expected.slice(Math.max(at - 40, 0), at + 40));
  }
}

let file: string;
beforeAll(async () => {
  file = await buildSource(SOURCE, { with: ["ws", "unix"] });
});

const items = fc.sample(item, { seed: 11, numRuns: 300 });

test.each(["typed", "untyped", "unchecked"])("%s results of any size are what JSON.stringify gives", async (tool) => {
  const client = connectStdio(file);
  const lists = [...items.map((one) => [one]), [], items.slice(0, 30), Array(5).fill(items).flat()];
  for (const list of lists) {
    const value = { items: list };
    expectJson(await client.call(tool, { json: JSON.stringify(value) }), stringify(value));
  }
});

test("a long string is whole, wherever its characters meet the end of a buffer", async () => {
  const client = connectStdio(file);
  for (const text of ["a", "a😀", "語\n", '"', "\x01", "ab\ud83d", "é\\ab"]) {
    for (const times of [1, 600, 16_384, 400_000]) {
      expectJson(
        await client.call("document", { text, times }),
        stringify({ text: text.repeat(times), times, at: new Date(0) }),
      );
    }
  }
});

test.each(TRANSPORTS)("over %s, results that wait to be sent keep their own bytes", async (transport) => {
  const client = await connectOver(transport, file);
  await client.greet("2025-11-25");
  const calls = Array.from({ length: 24 }, async (_, at) => {
    const [text, count] = [`${at} "語" `.repeat(9), [2, 20, 4000][at % 3]];
    const result = await client.call(at % 4 ? "filled" : "filled_by_worker", { text, count });
    expectJson(result, JSON.stringify({ rows: Array(count).fill(text) }));
  });
  await Promise.all(calls);
});

test.each(["stdio", "sse"] as const)("over %s, a reply may have more pieces than a call has arguments", async (way) => {
  const client = await connectOver(way, file);
  await client.greet("2025-11-25");
  expect((await client.call("many_blocks", { count: 70_000 })).content.length).toBe(70_001);
});

test("a result whose text is escaped only at its end is whole", () => {
  const value = { rows: Array(9000).fill('é"\\\n'.padEnd(1000)) };
  const { members, structured } = asText(presentDynamic(value));
  const json = JSON.stringify(value);
  expect([JSON.parse(`{${members}}`).content[0].text === json, structured === json]).toEqual([true, true]);
});

test("a revision with no structured content gets a long result's text alone", async () => {
  const client = connectStdio(file);
  await client.greet("2025-03-26");
  const text = JSON.stringify({ rows: Array(5000).fill("é") });
  expect(await client.call("filled", { text: "é", count: 5000 })).toEqual({ content: [{ type: "text", text }] });
});

test.each([1, 25_000, 40_000, 300_000])(
  "a getter may write, or fail to write, a value of its own after %d characters",
  (length) => {
    const before = "é".repeat(length);
    const inner = { list: ['"'.repeat(length)], empty: {} };
    const value = {
      before,
      nested: {
        get written() {
          return serializeAny(inner);
        },
        get failed() {
          expect(() => serializeAny({ list: [before, Number.NaN] })).toThrow("result.list[1] should be a number");
          return [];
        },
      },
    };
    const { members, structured } = asText(presentDynamic(value));
    const expected = JSON.stringify({ before, nested: { written: JSON.stringify(inner), failed: [] } });
    expectJson({ ...JSON.parse(`{${members}}`), structuredContent: JSON.parse(structured) }, expected);
  },
);

test.each(["2025-11-25", "2025-06-18"])("in %s, a long ToolResult has the parts of a short one", async (version) => {
  const client = connectStdio(file);
  await client.greet(version);
  for (const isError of [false, true]) {
    const short = await client.call("own_result", { count: 1, isError });
    expect(short).toMatchObject({ content: [{ name: "é" }], structuredContent: { result: ["語"] }, _meta: { é: 1 } });
    const structuredContent = { result: Array(40_000).fill("語") };
    expect(await client.call("own_result", { count: 40_000, isError })).toEqual({ ...short, structuredContent });
  }
});

test.each(["2026-07-28", "2025-11-25", "2025-03-26"])(
  "in %s, long text and long resources are whole",
  async (version) => {
    const client = connectStdio(file);
    await client.greet(version);
    for (const count of [1, 3000, 50_000]) {
      const uri = `rows://${count}`;
      const text = JSON.stringify({ rows: Array(count).fill('é"') });
      expect((await client.result("resources/read", { uri })).contents).toEqual([
        { uri, mimeType: "application/json", text },
      ]);
      for (const text of ['a"\n', "aé", "語😀\ud83d"]) {
        const { content, structuredContent } = await client.call("repeat", { text, times: count });
        expect([content, structuredContent]).toEqual([
          [{ type: "text", text: text.repeat(count).toWellFormed() }],
          undefined,
        ]);
      }
    }
  },
);

test.each([1, 10_000, 180_000, 180_001])("audio of %d bytes is whole, and is checked", async (length) => {
  const client = connectStdio(file);
  const data = Buffer.from(Array.from({ length }, (_, at) => (at + 1) * 7)).toString("base64");
  const { content, structuredContent } = await client.call("media", { length, mimeType: "audio/wav" });
  const audio = { type: "audio", data, mimeType: "audio/wav", annotations: { priority: 1 } };
  expect([content, structuredContent]).toEqual([[{ type: "text", text: "é" }, audio], { length }]);
  expect(await client.text("media", { length, mimeType: 1 })).toContain(
    "result.content[1].mimeType should be a string",
  );
});

test("an id that is not ASCII comes back with a result of any size", async () => {
  const client = connectStdio(file);
  for (const count of [1, 500, 50_000]) {
    const params = { name: "filled", arguments: { text: "語", count } };
    client.send({ jsonrpc: "2.0", id: `é${count}`, method: "tools/call", params });
    const { result } = await client.find(({ id }) => id === `é${count}`);
    expectJson(result, JSON.stringify({ rows: Array(count).fill("語") }));
  }
});

test("numbers at and beside each limit of their digits are as V8 prints them", () => {
  const float = new Float64Array(1);
  const bits = new BigInt64Array(float.buffer);
  const around = (number: number) =>
    [-2n, -1n, 0n, 1n, 2n].map((step) => {
      float[0] = number;
      bits[0] += step;
      return float[0];
    });
  const powers = Array.from({ length: 80 }, (_, at) => [2 ** (at - 20), Number(`1e${(at % 30) - 8}`)]).flat();
  const parts = fc.tuple(fc.integer({ min: 1 }), fc.integer({ min: 0, max: 44 }));
  const others = fc
    .sample(fc.noBias(parts), { seed: 3, numRuns: 5000 })
    .flatMap(([digits, shift]) => [digits / 2 ** shift, digits / 10 ** (shift % 16), digits / 3 ** (shift % 30)]);
  const numbers = [...powers, ...others].flatMap(around);
  const wrong = numbers.filter((number) => serializeAny([number, -number]) !== `[${number},-${number}]`);
  expect(wrong).toEqual([]);
});

test("an untyped object may have more keys than are remembered", () => {
  const value = Object.fromEntries(
    Array.from({ length: 6000 }, (_, at) => [`key${at}`, { [`é${at % 7}`]: at, "": 0 }]),
  );
  for (let turn = 0; turn < 2; turn++) expect(serializeAny(value) === JSON.stringify(value)).toBe(true);
});

const NEWER_V8 = { versions: { v8: "14.1.146.11-node.13" } };

test.each([
  ["with no Buffer", { TextEncoder, TextDecoder }],
  ["with a newer V8 and no Buffer", { TextEncoder, TextDecoder, process: NEWER_V8 }],
  ["with a newer V8", { Buffer, process: NEWER_V8 }],
])("a platform %s gets the same result", async (_, globals) => {
  const entryPoints = [`${ROOT}/runtime/values/any.ts`];
  const { outputFiles } = await build({ entryPoints, bundle: true, globalName: "any", write: false });
  const numbers = fc.sample(number, { seed: 5, numRuns: 300 });
  const texts = ["\ufeff", ASCII.join(""), "é"].map((text) => text.repeat(Math.ceil(100_000 / text.length)));
  const value = { items, texts, lists: [numbers, [...numbers, "é"], numbers] };
  const run = (code: string) =>
    runInNewContext(`${outputFiles[0].text} const value = JSON.parse(json); ${code}`, {
      ...globals,
      json: JSON.stringify(value),
    });
  const { members, structured } = asText(run("any.presentDynamic(value)"));
  expectJson({ ...JSON.parse(`{${members}}`), structuredContent: JSON.parse(structured) }, stringify(value));
  expect(() => run("any.serializeAny([...value.lists[0], NaN])")).toThrow("result[300] should be a number");
});

test("a Date whose class has its own ISO form keeps it", () => {
  class Zoned extends Date {
    toISOString() {
      return "2026-01-01T09:00:00+09:00";
    }
  }
  expect(serializeAny([new Zoned()])).toBe('["2026-01-01T09:00:00+09:00"]');
});
