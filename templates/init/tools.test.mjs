import assert from "node:assert/strict";
import { after, test } from "node:test";
import { connect } from "nbmcp/test";

const client = await connect(new URL("./tools.ts", import.meta.url));
after(() => client.close());

test("greets in the language asked for", async () => {
  const result = await client.callTool("greet", { name: "Ada", language: "es" });
  assert.equal(result.text, "Hola, Ada!");
});

test("refuses a language that the type does not allow", async () => {
  const result = await client.callTool("greet", { name: "Ada", language: "de" });
  assert.equal(result.isError, true);
});
