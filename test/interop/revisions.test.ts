import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { WebSocketClientTransport } from "@modelcontextprotocol/sdk/client/websocket.js";
import { parseExpressionAt } from "acorn";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { beforeAll, describe, expect, test } from "vitest";
import { WebSocket } from "ws";
import { agreeable, buildFixture } from "../protocol/fixture.ts";
import { onCleanUp } from "../support/clean-up.ts";
import { officialClient } from "../support/official.ts";
import { startHttp } from "../support/process.ts";
import { connectStdio } from "../support/transports.ts";
import { ALL_CAPABILITIES, MODERN } from "../support/wire-client.ts";
import { installed } from "./programs.ts";

let file: string;
beforeAll(async () => {
  file = await buildFixture();
});

/** The specification's JSON Schemas, oldest first, as the conformance suite carries them. */
function specificationSchemas() {
  const bundle = readFileSync(installed("@modelcontextprotocol/conformance/dist/index.js"), "utf8");
  return [...bundle.matchAll(/=\{\$schema:`[^`]+`,(?:definitions|\$defs):\{Annotations:/g)].map(({ index }) => {
    const node = parseExpressionAt(bundle, index + 1, { ecmaVersion: "latest" });
    const { start, end } = node.type === "SequenceExpression" ? node.expressions[0] : node;
    return JSON.parse(runInNewContext(`JSON.stringify(${bundle.slice(start, end)})`));
  });
}

/** The specification allows unknown keys, and this test is about sending none. */
function close(schema: any, key = "") {
  if (typeof schema !== "object" || schema === null || /^(_meta|(in|out)putSchema|InitializeResult)$/.test(key)) return;
  if (schema.type === "object" && Object.keys(schema.properties ?? {}).length > 0)
    schema.additionalProperties ??= false;
  for (const [name, child] of Object.entries(schema)) close(child, name);
}

const REQUESTS: [type: string, method: string, params?: object][] = [
  ["ListToolsResult", "tools/list"],
  ["ListResourcesResult", "resources/list"],
  ["ListResourceTemplatesResult", "resources/templates/list"],
  ["ListPromptsResult", "prompts/list"],
  ["CallToolResult", "tools/call", { name: "add", arguments: { a: 1, b: 2 } }],
  ["CallToolResult", "tools/call", { name: "add" }],
  ["CallToolResult", "tools/call", { name: "media" }],
  ["CallToolResult", "tools/call", { name: "announce", arguments: { list: "tools" } }],
  [
    "CallToolResult",
    "tools/call",
    { name: "chatty", _meta: { progressToken: 1, "io.modelcontextprotocol/logLevel": "info" } },
  ],
  ["ReadResourceResult", "resources/read", { uri: "bytes://logo" }],
  ["ReadResourceResult", "resources/read", { uri: "user://1/posts" }],
  ["GetPromptResult", "prompts/get", { name: "review", arguments: { code: "x" } }],
  [
    "CompleteResult",
    "completion/complete",
    { ref: { type: "ref/prompt", name: "review" }, argument: { name: "tone", value: "" } },
  ],
];

const SCHEMA_VERSIONS = ["2025-03-26", "2025-06-18", "2025-11-25", MODERN];

test.each(SCHEMA_VERSIONS)("every message fits the schema of %s, with no key that it lacks", async (version) => {
  const schema = specificationSchemas()[SCHEMA_VERSIONS.indexOf(version)];
  close(schema);
  const ajv = new (schema.$defs ? Ajv2020 : Ajv)({ strict: false, validateFormats: false }).addSchema(schema, "mcp");
  const check = (type: string, value: unknown) => {
    const fits = ajv.validate(`mcp#/${schema.$defs ? "$defs" : "definitions"}/${type}`, value);
    expect(fits, `${type} ${JSON.stringify(value).slice(0, 300)}: ${ajv.errorsText()}`).toBe(true);
  };
  const client = await connectStdio(file).greet(version, ALL_CAPABILITIES);
  client.answer = agreeable;
  if (version === MODERN) check("DiscoverResult", await client.result("server/discover"));
  else check("InitializeResult", client.received[0].result);
  for (const [type, method, params] of REQUESTS) check(type, await client.result(method, params));
  await client.call("together");
  await client.call("pick", { many: false });

  const unasked = client.received.filter(({ method }) => method);
  expect(unasked.length).toBeGreaterThan(2);
  for (const { jsonrpc, id, ...rest } of unasked) {
    // Before 2025-11-25 these types leave out the envelope.
    check(
      id === undefined ? "ServerNotification" : "ServerRequest",
      schema.$defs ? { jsonrpc, ...(id && { id }), ...rest } : rest,
    );
  }
  const rounds = client.received.filter(({ result }) => result?.resultType === "input_required");
  expect(rounds).toHaveLength(version === MODERN ? 2 : 0);
  for (const { result } of rounds) check("InputRequiredResult", result);
});

/** Each reply passes through the client's own types, which refuse a content block that its revision lacks. */
async function useEverything(client: any) {
  expect((await client.listTools()).tools.length).toBeGreaterThan(10);
  expect((await client.callTool({ name: "add", arguments: { a: 1, b: 2 } })).content[0].text).toBe('{"sum":3}');
  expect((await client.callTool({ name: "media" })).content).toHaveLength(3);
  expect((await client.listResources()).resources).toHaveLength(3);
  expect((await client.readResource({ uri: "bytes://logo" })).contents[0].blob).toBe("AP8=");
  expect((await client.listPrompts()).prompts).toHaveLength(2);
  expect((await client.getPrompt({ name: "review", arguments: { code: "x" } })).messages).toHaveLength(2);
}

describe("the official client of", () => {
  test.each([
    ["2024-11-05", "dist"],
    ["2025-03-26", "dist/esm"],
    ["2025-06-18", "dist/esm"],
  ])("%s reads every reply", async (version, folder) => {
    const { Client } = await import(installed(`sdk-${version}/${folder}/client/index.js`));
    const { StdioClientTransport } = await import(installed(`sdk-${version}/${folder}/client/stdio.js`));
    const client = new Client({ name: "test", version: "1" }, { capabilities: {} });
    onCleanUp(() => client.close());
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [file] }));
    await useEverything(client);
  });

  test.each(["/sse", "/ws"])("2025-11-25 reads every reply over %s", async (path) => {
    const { origin } = await startHttp(file);
    const client = officialClient("legacy");
    // Node 20 has no WebSocket of its own.
    Object.assign(globalThis, { WebSocket });
    const url = new URL(origin + path);
    await client.connect(path === "/sse" ? new SSEClientTransport(url) : new WebSocketClientTransport(url));
    await useEverything(client);
  });
});
