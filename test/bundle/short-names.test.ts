import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { INNER_NAMES, SHORT_NAMES } from "../../generator/bundle/short-names.ts";
import { buildFile, buildSource } from "../support/build.ts";
import { connectStdio } from "../support/transports.ts";
import { reasonsToKeepNames } from "./property-names.ts";

const reasons = reasonsToKeepNames();

test("only the runtime sees a name that is shortened", () => {
  const unsafe = INNER_NAMES.flatMap((name) => (reasons.get(name) ?? ["not used"]).map((why) => `${name}: ${why}`));
  expect(unsafe).toEqual([]);
});

test.each([
  ["principal", "users' code", "not the runtime's own"],
  ["accept", "generated code", "not the runtime's own"],
  ["neededScopes", "other replicas", "crosses as data"],
  ["principalId", "Redis", "crosses as data"],
  ["port", "Node", "read by other code"],
  ["graceMs", "a computed key", "spelled as text"],
])("%s, which %s may see, is known to be unsafe", (name, _, reason) => {
  expect(reasons.get(name)).toContainEqual(expect.stringContaining(reason));
});

test("no two names become one", () => {
  const short = Object.values(SHORT_NAMES.mangleCache ?? {});
  expect(new Set(short).size).toBe(INNER_NAMES.length);
  expect(short.filter((name) => reasons.has(name as string))).toEqual([]);
});

test("users' keys keep their names, whatever they are", async () => {
  const members = INNER_NAMES.map((name) => `${name}: string`).join("; ");
  const copies = INNER_NAMES.map((name) => `${name}: input.${name}`).join(", ");
  const file = await buildSource(`/** @tool */ export function echo(input: { ${members} }) { return { ${copies} }; }`);
  const input = Object.fromEntries(INNER_NAMES.map((name) => [name, name]));
  const client = await connectStdio(file);
  expect((await client.call("echo", input)).structuredContent).toEqual(input);
});

test("only an unminified server has the long names", async () => {
  const [minified, readable] = await Promise.all(
    [true, false].map(async (minify) => readFileSync(await buildFile("examples/weather/tools.ts", { minify }), "utf8")),
  );
  expect(minified).not.toContain("isDraining");
  expect(readable).toContain(".isDraining");
});
