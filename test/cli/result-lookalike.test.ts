import { join } from "node:path";
import { expect, test } from "vitest";
import { Analyzer } from "../../generator/analyze/index.ts";
import { ROOT } from "../support/build.ts";
import { newProject } from "./project.ts";

const BLOCK = '{ type: "text", text }';

const LOOKALIKES = {
  inferred: `() => ({ content: [${BLOCK}] })`,
  awaited: `async () => ({ content: [{ type: "text" as const, text }], structuredContent: { n: 1 }, _meta: { n: 1 } })`,
  frozen: `() => ({ content: [${BLOCK}] }) as const`,
  failing: `() => { if (text) return { content: [${BLOCK}], isError: true }; return { content: [] }; }`,
  mixed: `() => ({ content: [${BLOCK}, { type: "image", data: text, mimeType: "image/png" }] })`,
  mapped: `() => ({ content: [text].map((text) => (${BLOCK})) })`,
  sometimes: `() => (text ? text : { content: [${BLOCK}] })`,
  satisfying: `() => ({ content: [${BLOCK}] }) satisfies ToolResult`,
  ourBlocks: "(): { content: ContentBlock[] } => ({ content: [] })",
  written: "(): { content: { type: string; text: string }[]; isError?: boolean } => ({ content: [] })",
  official: "async (): Promise<CallToolResult> => ({ content: [] })",
};

const OTHERS = {
  annotated: `(): ToolResult => ({ content: [${BLOCK}] })`,
  annotatedLater: `async (): Promise<ToolResult> => ({ content: [${BLOCK}] })`,
  blocks: `() => [${BLOCK}]`,
  file: "() => ({ content: text })",
  lines: "() => ({ content: [text], isError: false })",
  empty: "() => ({ content: [] })",
  open: "(): { content: any[] } => ({ content: [] })",
  page: "() => ({ content: [{ id: 1, text }] })",
  outline: '() => ({ content: [{ type: "heading", text }] })',
  typedOutline: '(): { content: { type: "heading" | "item"; text: string }[] } => ({ content: [] })',
  fields: '() => ({ content: [{ type: "text", label: text }] })',
  message: `() => ({ role: "user", content: [${BLOCK}] })`,
  nested: `() => ({ last: { content: [${BLOCK}] } })`,
};

test("a result in the official SDK's shape gets a warning, and other data with a content key does not", () => {
  const source = [
    'import type { CallToolResult } from "@modelcontextprotocol/client";',
    'import type { ContentBlock, ToolResult } from "nbmcp";',
    "declare const text: string;",
    ...Object.entries({ ...LOOKALIKES, ...OTHERS }).map(
      ([name, code]) => `/** @tool */ export const ${name} = ${code};`,
    ),
  ].join("\n");
  const project = newProject({ "tools.ts": source }).link("node_modules", join(ROOT, "node_modules"));
  const { warnings } = new Analyzer({ entry: project.path("tools.ts") }).analyze();
  expect(warnings.map(({ message }) => /"(\w+)"/.exec(message)[1])).toEqual(Object.keys(LOOKALIKES));
});

test("check gives its place, cause and fix and still passes, and the result is still sent as data", async () => {
  const project = newProject({
    "tools.ts":
      '/** Fail.\n@tool */\nexport const fail = () => ({ content: [{ type: "text", text: "no" }], isError: true });',
  });
  const { code, stdout, stderr } = await project.command(["check"]);
  expect(code).toBe(0);
  expect(stdout).toContain("Passed: 0 errors, 1 warning.");
  expect(stderr).toMatch(/^tools\.ts:3:14 warning NB608: "fail" .* sent as JSON data.*fix: annotate .* ToolResult/s);

  const called = await project.command(["call", "fail", "--json"]);
  expect(called.code).toBe(0);
  expect(JSON.parse(called.stdout).structuredContent).toEqual({
    content: [{ type: "text", text: "no" }],
    isError: true,
  });
});
