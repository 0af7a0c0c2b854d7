import assert from "node:assert/strict";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { connect } from "nbmcp/test";

const TODO_FILE = join(mkdtempSync(join(tmpdir(), "todo-")), "todos.json");
const client = await connect("tools.ts", { env: { TODO_FILE } });
after(() => client.close());

test("a task goes only when the user agrees", async () => {
  const { id } = (await client.callTool("add_todo", { title: "Buy milk" })).structuredContent;
  assert.equal((await client.callTool("remove_todo", { id }, { answers: [false] })).text, "Kept.");
  assert.equal((await client.callTool("remove_todo", { id }, { answers: [true] })).text, "Removed.");
  assert.deepEqual((await client.callTool("list_todos")).structuredContent, { result: [] });
});
