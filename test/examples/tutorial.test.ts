import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildFile, scratchFolder } from "../support/build.ts";
import { connectStdio } from "../support/transports.ts";
import { BLOCKS } from "./tutorial-steps.ts";

const folder = join(import.meta.dirname, "tutorial");

test("the tutorial's code is that of its files", () => {
  const shown = BLOCKS.filter(({ file }) => file).map(({ file, text }) => [file, text]);
  const files = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
  expect(Object.fromEntries(shown)).toEqual(Object.fromEntries(files));
});

test("the tutorial's server builds and answers", async () => {
  const env = { TODO_FILE: join(scratchFolder(), "todos.json") };
  const client = connectStdio(await buildFile(join(folder, "tools.ts")), { env });
  await client.call("add_todo", { title: "Buy milk" });
  expect((await client.call("list_todos")).structuredContent).toEqual({
    result: [{ id: 1, title: "Buy milk", priority: "low" }],
  });
});
