// A long result outgrows the buffer that it is written to, and its size is judged without always counting it.

import { beforeAll, expect, test } from "vitest";
import { buildSource } from "../support/build.ts";
import { connectStdio } from "../support/transports.ts";

/** Nine levels of ten keys, so that a billion parts take no memory until they are written. */
const fanOut = (name: string, suffix: "" | "[]") => {
  const keys = [..."abcdefghij"];
  const level = (at: number) =>
    `interface ${name}${at} { ${keys.map((key) => `${key}: ${name}${at - 1}${suffix};`).join(" ")} }`;
  return `type ${name}0 = string;
${[1, 2, 3, 4, 5, 6, 7, 8, 9].map(level).join("\n")}
/** @tool */
export function ${name}(): ${name}9 {
  let part: any = "x".repeat(100);
  for (let at = 0; at < 9; at++) part = Object.fromEntries(${JSON.stringify(keys)}.map((key) => [key, ${suffix ? "[part]" : "part"}]));
  return part;
}`;
};

const SOURCE = `
${fanOut("shared_objects", "")}
${fanOut("shared_short_lists", "[]")}
const six = <Part>(a: Part) => ({ a, b: a, c: a, d: a, e: a, f: a });
/** @tool */
export function huge_strings() { return six("x".repeat(1e8)); }
/** @tool */
export async function huge_lists() { return six(["x".repeat(1e8)]); }
/** @tool */
export function* huge_chunk() { yield six(["x".repeat(1e8)]); }
/** @tool */
export function huge_blocks() { return Object.values(six({ type: "text" as const, text: "x".repeat(1e8) })); }
interface Tree { leaves: string[]; branches: Tree[] }
interface Long { grid: number[][]; pairs: [string, ...number[]]; byName: Record<string, string[]>; map: Map<string, number>; tree: Tree }
/** @tool */
export function mirror(long: Long): Long { return long; }
/** @tool */
export function repeat(text: string, times: number) { return text.repeat(times); }
/** @tool */
export function late_fault() { return { rows: Array.from({ length: 9000 }, (_, at) => [at === 8500 ? NaN : at]) }; }
/** @tool */
export function repeated_parts() {
  const row = Array<string>(2000).fill("x".repeat(1000));
  return Array<string[][]>(2000).fill(Array<string[]>(2000).fill(row));
}
/** @tool */
export function repeated_at_each_level(): string[][][][][][][] {
  const nearLimit = Array(120).fill(Array(1000).fill("x".repeat(1000)));
  const wrapped = (levels: number): any => (levels ? [wrapped(levels - 1)] : nearLimit);
  return [1, 2, 3, 4].reduce((inner, levels) => [wrapped(levels), inner], wrapped(1));
}
/** @tool */
export function throws_late(): Record<string, string> {
  const long = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [\`k\${at}\`, "x".repeat(1e6)]));
  return Object.defineProperty(long, "last", { enumerable: true, get() { throw new Error("late"); } });
}`;

const range = (length: number) => Array.from({ length }, (_, at) => at);
const words = (length: number) => range(length).map((at) => `w"${at}é`);

let file: string;
beforeAll(async () => {
  file = await buildSource(SOURCE);
});

test.each([0, 1, 3000, 20_000])("lists, tuples, records and maps of %d parts come out whole", async (size) => {
  const long = {
    grid: [range(size), ...range(size).map((at) => range(at % 3)), range(size)],
    pairs: ["first", ...range(size)],
    byName: Object.fromEntries(words(size).map((word, at) => [word, words(at === 7 ? size : at % 2)])),
    map: Object.fromEntries(words(size).map((word, at) => [word, at])),
    tree: { leaves: words(size), branches: range(5).map(() => ({ leaves: words(size), branches: [] })) },
  };
  expect((await connectStdio(file).text("mirror", long)) === JSON.stringify(long)).toBe(true);
});

test("a late fault has its whole path", async () => {
  expect(await connectStdio(file).text("late_fault")).toContain("result.rows[8500][0] should be a number");
});

test("content that is longer than a string can be is too large", async () => {
  expect(await connectStdio(file).text("huge_blocks")).toMatch(/over the message limit.*effects may stand/);
});

const HUGE = ["huge_strings", "huge_lists", "huge_chunk"];
const REPEATING = ["repeated_parts", "repeated_at_each_level", "shared_objects", "shared_short_lists"];

test.each([...HUGE, ...REPEATING])("%s is refused before it fills memory", async (tool) => {
  expect(await connectStdio(file).text(tool)).toMatch(/is too large to send.*effects may stand/);
});

test("a result that is refused takes the room of one copy", async () => {
  const client = connectStdio(file, { env: { NODE_OPTIONS: "--max-old-space-size=200" } });
  expect(await client.text("repeated_parts")).toContain("is too large to send");
});

test("what failed results had written does not count against the next", async () => {
  const client = connectStdio(file);
  for (let turn = 0; turn < 4; turn++) expect(await client.text("throws_late")).toBe("late");
});

test.each(["a", "é", "€", "😀"])("text of %s is held to the limit by its bytes", async (text) => {
  const client = connectStdio(file, { args: ["--max-message", "100000"] });
  const fill = (bytes: number) => client.call("repeat", { text, times: Math.floor(bytes / Buffer.byteLength(text)) });
  expect((await fill(99_000)).isError).toBeUndefined();
  expect((await fill(100_000)).content[0].text).toContain("over the message limit of 100000 bytes");
});
