// The runtime's modules lose esbuild's naming helper without being parsed. The parser's way is the measure of that.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "esbuild";
import { ts } from "ts-morph";
import { expect, test } from "vitest";
import { dropNames, keepNames } from "../../generator/bundle/output/names.ts";
import { prepareRuntime } from "../../generator/bundle/prepare.ts";
import { applyEdits } from "../../generator/bundle/source/syntax.ts";
import { ROOT } from "../support/build.ts";

async function bothWays(source: string) {
  const { code } = await transform(source, { keepNames: true, format: "esm" });
  const tree = ts.createSourceFile("bundle.js", code, ts.ScriptTarget.ESNext, true);
  const ways = [dropNames(code, { name: "", start: 0, end: code.length }), keepNames(tree, () => true)];
  // Parentheses around a function mean nothing, and esbuild keeps them.
  const plain = ways.map((edits) => transform(applyEdits(code, edits)));
  return (await Promise.all(plain)).map(({ code }) => code.replace(/[()\s]/g, ""));
}

test("every module of the runtime comes out as it would from the parser", async () => {
  const names = readdirSync(join(ROOT, "runtime"), { recursive: true, encoding: "utf8" });
  for (const name of names.filter((one) => /(?<!\.d)\.ts$/.test(one))) {
    const [scanned, parsed] = await bothWays(await prepareRuntime(`runtime/${name}`, true));
    expect(scanned, name).toBe(parsed);
  }
});

test("so does a package that the runtime bundles", async () => {
  const [scanned, parsed] = await bothWays(readFileSync(join(ROOT, "node_modules/ws/lib/stream.js"), "utf8"));
  expect(scanned).toBe(parsed);
});

test("brackets in strings, templates and patterns do not end a function", async () => {
  const [scanned, parsed] = await bothWays(
    'export const a = (x) => f(x / 2, "a") + `)${{ b: () => /[)"`]/.test(x) }.b()}, "a")` + \', "a")\' + / \\)/.source;',
  );
  expect(scanned).toBe(parsed);
  expect(scanned).not.toContain("__PURE__");
});
