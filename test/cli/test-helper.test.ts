import { afterAll, beforeAll, expect, test } from "vitest";
import { connect } from "../../runtime/test/index.ts";
import { newProject } from "./project.ts";

let client: any;

beforeAll(async () => {
  client = await connect(new URL("./sample-tools.ts", import.meta.url), { env: { COLOUR: "red" } });
});
afterAll(() => client.close());

test("a call gives its result, and what was seen on the way", async () => {
  expect(await client.callTool("ship", { to: { zip: "\u2028", floor: "2" } })).toMatchObject({
    isError: false,
    structuredContent: { to: { zip: "\u2028", floor: 2 } },
    progress: [{ progress: 1, total: 2, message: "packing" }],
    logs: [{ level: "info", data: "on its way" }],
  });
});

test("the real validators run, and only protocol errors reject", async () => {
  expect(await client.callTool("ship", { to: { zipp: "1" } })).toMatchObject({
    isError: true,
    text: expect.stringContaining("zip"),
  });
  await expect(client.callTool("fail", { how: "protocol" })).rejects.toMatchObject({ code: 4000, message: "Not so." });
});

test("questions get their scripted answers in order", async () => {
  const content = { name: "Ada", age: 36, size: "s" };
  const { text, questions } = await client.callTool(
    "interview",
    {},
    { answers: [true, content, "Hi", [{ uri: "file:///a" }]] },
  );
  expect(JSON.parse(text)).toEqual([{ action: "accept", content }, "Hi", 1]);
  expect(questions.map(({ params }) => params.message)).toEqual(["Go on?", "Who are you?", undefined, undefined]);
  expect((await client.callTool("interview", {}, { answers: () => false })).text).toBe("stopped");
});

test("a question with no answer, or one of the wrong kind, fails the test", async () => {
  await expect(client.callTool("interview", {}, { answers: [true] })).rejects.toThrow(
    'no answer to the question "Who are you?"',
  );
  await expect(client.callTool("interview", {}, { answers: [true, true] })).rejects.toThrow("true is no answer to");
});

test("a tool that must be a task is followed to its end", async () => {
  expect((await client.callTool("later", {}, { answers: [true] })).text).toBe("true");
});

test("a call can be cancelled", async () => {
  const controller = new AbortController();
  const call = client.callTool("fail", { how: "wait" }, { signal: controller.signal });
  controller.abort(new Error("Enough."));
  await expect(call).rejects.toThrow("Enough.");
});

test("resources, prompts and lists", async () => {
  expect((await client.readResource("env://COLOUR")).contents[0].text).toBe("red");
  expect((await client.getPrompt("review", { code: "x" })).messages[0].content.text).toBe("Review x");
  expect((await client.listTools()).map(({ name }) => name)).toEqual(["ship", "interview", "later", "fail"]);
  expect(await client.listResourceTemplates()).toMatchObject([{ name: "setting" }]);
});

test("the end of the server rejects the running call, and each one after", async () => {
  await expect(client.callTool("fail", { how: "exit" })).rejects.toThrow("exit code 3");
  await expect(client.listTools()).rejects.toThrow("exit code 3");
});

test("connect says why a build or a start failed", async () => {
  await expect(connect("absent.ts")).rejects.toThrow("NB001");
  const project = newProject({ "tools.ts": 'throw new Error("No database.");\n/** @tool */\nexport function a() {}' });
  await expect(connect(project.path("tools.ts"))).rejects.toThrow(/exit code 1.*No database\..*tools\.ts:1:/s);
});
