// Transports only move messages, so one suite runs on all five, in both eras, and on a handler in each framework.

import { beforeAll, beforeEach, expect, test } from "vitest";
import { agreeable, newLabel, traced, untilTraced } from "../protocol/fixture.ts";
import type { ServerProcess } from "../support/process.ts";
import type { Transport } from "../support/transports.ts";
import { ALL_CAPABILITIES, MODERN, type WireClient } from "../support/wire-client.ts";

const LIMIT = 200_000;

/** Starts the fixture with this message limit, and connects to it. */
type Connect = (maxMessage: number) => Promise<WireClient & { server: ServerProcess }>;

export function transportBehaviour(
  transport: Transport,
  version: string,
  connect: Connect,
  { parsesBody = false } = {},
) {
  const isModern = version === MODERN;
  const isLocal = transport === "stdio" || transport === "unix";
  let client: Awaited<ReturnType<Connect>>;
  const start = async () => {
    client = await connect(LIMIT);
    await client.greet(version, ALL_CAPABILITIES);
  };
  const stillServes = async (each: WireClient = client) =>
    expect(await each.text("echo", { text: "next" })).toBe("next");
  beforeAll(start);
  beforeEach(() => {
    client.received.length = 0;
    client.answer = undefined;
  });

  test("calls a tool", async () => {
    const extras = isModern
      ? {
          resultType: "complete",
          _meta: { "io.modelcontextprotocol/serverInfo": { name: "fixture", version: "1.2.3" } },
        }
      : {};
    expect(await client.call("add", { a: 1, b: 2 })).toEqual({
      content: [{ type: "text", text: '{"sum":3}' }],
      structuredContent: { sum: 3 },
      ...extras,
    });
    expect((await client.call("thenable")).structuredContent).toEqual({ rows: 3 });
    expect((await client.call("meta", null, { custom: "given" })).content[0].text).toBe("given");
  });

  test("carries any text", async () => {
    const text = 'line\nbreak\r\u2028 "quoted" \\ \ud800 日本語 😀';
    expect(await client.text("echo", { text })).toBe(text.toWellFormed());
  });

  test("does not run the body for invalid arguments", async () => {
    const label = newLabel();
    const result = await client.call("big", { length: 1.5, label });
    expect(result.isError).toBe(true);
    expect(result.content[0].text).toMatch(/^Invalid arguments for big: length/);
    expect(await traced(client, label)).toEqual([]);
  });

  test("refuses what it does not have", async () => {
    expect((await client.request("tools/call", { name: "ecko" })).error).toEqual({
      code: -32602,
      message: 'Unknown tool "ecko". Did you mean "echo"?',
    });
    for (const name of ["constructor", "__proto__", ""]) {
      expect((await client.request("tools/call", { name })).error.code).toBe(-32602);
    }
    expect((await client.request("tools/call", {})).error.code).toBe(-32602);
    expect((await client.request("tools/call", { name: "add", arguments: [1, 2] })).error.code).toBe(-32602);
    expect((await client.request("tools/list", { cursor: "x" })).error.code).toBe(-32602);
    expect((await client.request("constructor")).error.code).toBe(-32601);
  });

  test.each([
    ["{not json", -32700, undefined],
    ["42", -32600, undefined],
    ["null", -32600, undefined],
    ["[]", -32600, undefined],
    ['{"id":"a","method":"ping"}', -32600, "a"],
    ['{"jsonrpc":"2.0","id":"b"}', -32600, "b"],
    ['{"jsonrpc":"2.0","id":0,"method":7}', -32600, 0],
    ['{"jsonrpc":"2.0","id":null,"method":"ping"}', -32600, undefined],
    ['{"jsonrpc":"2.0","id":1.5,"method":"ping"}', -32600, undefined],
    ['{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}', -32600, undefined],
    ['{"jsonrpc":"2.0","id":"","method":"ping","params":"x"}', -32600, ""],
    ['{"jsonrpc":"2.0","id":"c","method":"ping","params":{"_meta":3}}', -32602, "c"],
  ])("answers %s with %i, and goes on", async (text, code, id) => {
    // A framework's parser refuses these before the handler sees them.
    if (parsesBody && ["{not json", "42", "null"].includes(text)) return stillServes();
    const reply = await client.sendText(text);
    expect([reply.error.code, reply.id]).toEqual([code, id]);
    await stillServes();
  });

  test("answers calls as they finish", async () => {
    const label = newLabel();
    const { id } = client.begin("tools/call", { name: "hang", arguments: { label } });
    const texts = Array.from({ length: 20 }, (_, index) => `call ${index}`);
    expect(await Promise.all(texts.map((text, index) => client.text("sleep", { ms: 20 - index, text })))).toEqual(
      texts,
    );
    await client.cancel(id);
  });

  test("cancels a call through its signal, with no answer", async () => {
    const label = newLabel();
    const { id } = client.begin("tools/call", { name: "hang", arguments: { label } });
    await untilTraced(client, label, "began");
    await client.cancel(id);
    await untilTraced(client, label, "AbortError");
    expect(client.received.filter((message) => message.id === id)).toEqual([]);
  });

  test("times a call out, and says that it ran", async () => {
    const label = newLabel();
    const result = await client.call("impatient", { label });
    expect(result.isError).toBe(true);
    expect(result.content[0].text).toMatch(/timed out after 50 ms.*effects may stand/);
    expect(await traced(client, label)).toEqual(["began", "TimeoutError"]);
  });

  test("gives each kind of error its form", async () => {
    expect(await client.call("fail", { how: "tool" })).toMatchObject({
      isError: true,
      content: [{ text: "No such city." }],
    });
    const failure = async (how: string) =>
      (await client.request("tools/call", { name: "fail", arguments: { how } })).error;
    expect(await failure("protocol")).toEqual({ code: 1234, message: "Custom", data: { detail: 1 } });
    expect(await failure("cyclic")).toEqual({ code: 1235, message: "Cyclic" });
    for (const how of ["text", "null", "bare"]) expect((await client.call("fail", { how })).isError).toBe(true);
  });

  test("shows an unexpected error's message only to the owner", async () => {
    const text = await client.text("fail", { how: "error" });
    const { error } = await client.request("resources/read", { uri: "broken://error" });
    expect(error.code).toBe(-32603);
    if (isLocal) {
      expect([text, error.message]).toEqual(["password=hunter2", "password=hunter2"]);
      return;
    }
    expect(JSON.stringify(client.received)).not.toContain("hunter2");
    const [, reference] = /reference (\w+)/.exec(text) ?? [];
    await client.server.waitForStderr(
      new RegExp(`${reference}\\): Error: password=hunter2\\n +at .*tools\\.ts:\\d+:\\d+`),
    );
  });

  test("sends rising progress only when asked, and logs from the chosen level", async () => {
    const level = { "io.modelcontextprotocol/logLevel": "info" };
    if (!isModern) await client.result("logging/setLevel", { level: "info" });
    await client.call("chatty", {}, { progressToken: 0, ...level });
    await client.call("sleep", { ms: 5 });
    expect(client.notifications("notifications/progress")).toEqual([
      { progressToken: 0, progress: 1, total: 3, message: "one" },
      { progressToken: 0, progress: 2 },
    ]);
    expect(client.notifications("notifications/message")).toEqual([
      { level: "warning", logger: "chatty", data: { at: "1970-01-01T00:00:00.000Z" } },
    ]);
    if (!isModern) await client.result("logging/setLevel", { level: "error" });
    client.received.length = 0;
    await client.call("chatty");
    expect(client.received).toHaveLength(1);
  });

  test("asks questions, and runs the code before each once", async () => {
    const label = newLabel();
    client.answer = agreeable;
    expect(await client.text("interview", { label })).toBe("Ada 36 true");
    expect(await traced(client, label)).toEqual(["before", "between", "finally"]);
    expect(await client.text("together")).toBe("Hi file:///project true");
  });

  test("lets a question that nobody answers expire", async () => {
    const label = newLabel();
    client.begin("tools/call", { name: "hurried", arguments: { label } });
    await untilTraced(client, label, "finally");
  });

  test("tells of the changes that were asked for, and of no others", async () => {
    let meta = {};
    let listenId = 0;
    if (isModern) {
      const notifications = { toolsListChanged: true, resourceSubscriptions: ["note://a", "unknown://x"] };
      listenId = client.begin("subscriptions/listen", { notifications }).id;
      meta = { _meta: { "io.modelcontextprotocol/subscriptionId": listenId } };
      const { params } = await client.find(({ method }) => method === "notifications/subscriptions/acknowledged");
      expect(params).toEqual({
        ...meta,
        notifications: { toolsListChanged: true, resourceSubscriptions: ["note://a"] },
      });
    } else await client.result("resources/subscribe", { uri: "note://a" });
    await client.call("announce", { uri: "bytes://logo", list: isModern ? "prompts" : undefined });
    await client.call("announce", { uri: "note://a", list: "tools" });
    await client.find(({ method }) => method === "notifications/tools/list_changed");
    expect(client.received.filter(({ method }) => /updated|changed/.test(method)).map(({ params }) => params)).toEqual([
      { uri: "note://a", ...meta },
      meta,
    ]);
    if (isModern) return void (await client.cancel(listenId));
    await client.result("resources/unsubscribe", { uri: "note://a" });
    await client.call("announce", { uri: "note://a", list: "prompts" });
    await client.find(({ method }) => method === "notifications/prompts/list_changed");
    expect(client.notifications("notifications/resources/updated")).toHaveLength(1);
  });

  test("reads resources and gets prompts", async () => {
    expect((await client.result("resources/read", { uri: "resource://rules" })).contents).toEqual([
      { uri: "resource://rules", mimeType: "text/markdown", text: "# Be kind" },
    ]);
    expect((await client.request("resources/read", { uri: "unknown://x" })).error).toMatchObject({
      code: isModern ? -32602 : -32002,
      data: { uri: "unknown://x" },
    });
    const { messages } = await client.result("prompts/get", { name: "review", arguments: { code: "x", depth: "2" } });
    expect(messages[0]).toEqual({ role: "user", content: { type: "text", text: "x 3 kind" } });
  });

  const STREAM = { progressToken: "s", "nbmcp/stream": true };
  const chunks = () => client.notifications("notifications/progress").map(({ _meta }) => _meta?.["nbmcp/chunk"]);

  test("collects a generator's chunks, with progress", async () => {
    const result = await client.call("count", { to: 3 }, { progressToken: "p" });
    expect(result.structuredContent).toEqual({ result: [{ n: 1 }, { n: 2 }, { n: 3 }] });
    expect(client.notifications("notifications/progress")).toEqual(
      [1, 2, 3].map((progress) => ({ progressToken: "p", progress })),
    );
  });

  test("streams a generator's chunks on request", async () => {
    const result = await client.call("count", { to: 3 }, STREAM);
    expect(chunks()).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
    expect([result.structuredContent, result._meta["nbmcp/chunks"]]).toEqual([{ result: [] }, 3]);
  });

  test("says how many chunks went out before a throw", async () => {
    const streamed = await client.call("count", { to: 5, failAt: 3 }, STREAM);
    expect(streamed).toMatchObject({
      isError: true,
      content: [{ text: "The sensor broke.\n2 chunks went out before this." }],
    });
    expect(await client.text("count", { to: 5, failAt: 2 })).toBe(
      "The sensor broke.\nIt came after 1 chunk, of which none went out.",
    );
  });

  test.each([
    ["streamed", STREAM],
    ["collected", {}],
  ])("runs the finally of a %s generator that is cancelled", async (_, _meta) => {
    const label = newLabel();
    const { id } = client.begin("tools/call", { name: "endless", arguments: { label }, _meta });
    await untilTraced(client, label, "chunk");
    await client.cancel(id);
    await untilTraced(client, label, "finally");
  });

  test("refuses a result over the limit, and names streaming for a generator", async () => {
    expect(await client.text("big", { length: LIMIT - 500 })).toHaveLength(LIMIT - 500);
    expect(await client.text("big", { length: LIMIT })).toMatch(
      /over the message limit of 200000 bytes.*effects may stand/,
    );
    const label = newLabel();
    expect(await client.text("endless", { label, size: 10_000 })).toMatch(/message limit.*Use streaming/);
    expect(await traced(client, label)).toContain("finally");
    expect(await client.text("count", { to: 12_000 })).toMatch(/message limit.*Use streaming/);
  });

  test("refuses nesting over the limit, by the request's id", async () => {
    const nested = (depth: number) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
    expect(await client.text("anything", { value: nested(253) })).toBe("object");
    expect(await client.text("anything", { value: "[{".repeat(300) })).toBe("string");
    const { error } = await client.request("tools/call", { name: "anything", arguments: { value: nested(254) } });
    expect(error).toEqual({ code: -32600, message: "The message is too deep: the nesting limit is 256." });
  });

  test("takes the deepest nesting beside many objects and long numbers", async () => {
    const wide = (depth: number) => [
      ...Array(300).fill({ ratio: 1 / 3 }),
      JSON.parse("[".repeat(depth) + "]".repeat(depth)),
    ];
    expect(await client.text("anything", { value: wide(252) })).toBe("object");
    const { error } = await client.request("tools/call", { name: "anything", arguments: { value: wide(253) } });
    expect(error.message).toContain("too deep");
  });

  test("refuses a message over the limit", async () => {
    const refusal = client.next();
    client.begin("tools/call", { name: "echo", arguments: { text: "é".repeat(LIMIT / 2) } });
    expect((await refusal).error).toEqual({
      code: -32600,
      message: `The message is too large: the message limit is ${LIMIT} bytes.`,
    });
    // A WebSocket cannot skip a frame, so there the refusal ends the connection.
    if (transport === "ws") await start();
    await stillServes();
  });
}
