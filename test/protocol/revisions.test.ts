import { beforeAll, describe, expect, test } from "vitest";
import { connectStdio } from "../support/transports.ts";
import { ALL_CAPABILITIES, LEGACY_VERSIONS, MODERN, modernMeta } from "../support/wire-client.ts";
import { buildFixture } from "./fixture.ts";

let file: string;
beforeAll(async () => {
  file = await buildFixture();
});

const connect = (version: string) => connectStdio(file).greet(version, ALL_CAPABILITIES);
const HINTS = { readOnlyHint: true, idempotentHint: true };
const AUDIO = { type: "audio", data: "AQID", mimeType: "audio/wav" };
const LINK_AS_TEXT = { type: "text", text: "A: note://a (The first)" };
const OLD_TEXT = { type: "text", text: '"audio"', annotations: { priority: 1 } };

describe("each revision gets only what it knows", () => {
  test.each([
    ["2024-11-05", ["name", "description", "inputSchema"], undefined],
    ["2025-03-26", ["name", "description", "inputSchema", "annotations"], { title: "Adder", ...HINTS }],
    ["2025-06-18", ["name", "title", "description", "inputSchema", "outputSchema", "annotations"], HINTS],
  ])("%s: tools", async (version, keys, annotations) => {
    const client = await connect(version);
    const add = (await client.result("tools/list")).tools.find(({ name }: any) => name === "add");
    expect([Object.keys(add), add.annotations]).toEqual([keys, annotations]);
    expect("structuredContent" in (await client.call("add", { a: 1, b: 2 }))).toBe(keys.includes("outputSchema"));
    expect("title" in (await client.result("resources/list")).resources[0]).toBe(keys.includes("title"));
    expect("title" in (await client.result("prompts/list")).prompts[1]).toBe(keys.includes("title"));
    await client.call("chatty", {}, { progressToken: 1 });
    expect("message" in client.notifications("notifications/progress")[0]).toBe(version !== "2024-11-05");
    expect("completions" in client.received[0].result.capabilities).toBe(version !== "2024-11-05");
    expect(await client.text("abilities")).toBe(`${version === "2025-06-18"},true,true`);
  });

  test.each([
    ["2024-11-05", { type: "resource", resource: { uri: "nbmcp:audio", mimeType: "audio/wav", blob: "AQID" } }],
    ["2025-03-26", AUDIO],
  ])("%s: content", async (version, audio) => {
    const client = await connect(version);
    expect((await client.call("media")).content).toEqual([audio, LINK_AS_TEXT, OLD_TEXT]);
    const { messages } = await client.result("prompts/get", { name: "review", arguments: { code: "x" } });
    expect(messages[1].content).toEqual({ type: "text", text: "A: note://a" });
  });

  test("2025-06-18: forms", async () => {
    const client = await connect("2025-06-18");
    client.answer = () => ({ action: "decline" });
    await client.call("pick", { many: false });
    expect(client.notifications("elicitation/create")[0].requestedSchema.properties.colour).toEqual({
      type: "string",
      enum: ["r"],
      enumNames: ["Red"],
    });
    expect(await client.text("pick", { many: true })).toMatch(/"colours" is a multiple choice/);
  });
});

describe("choosing a revision", () => {
  test("initialize echoes a known version, and offers the newest for any other", async () => {
    const client = connectStdio(file);
    const negotiated = [];
    for (const protocolVersion of [...LEGACY_VERSIONS, "1999-01-01", MODERN]) {
      negotiated.push((await client.result("initialize", { protocolVersion, capabilities: {} })).protocolVersion);
    }
    expect(negotiated).toEqual([...LEGACY_VERSIONS, "2025-11-25", "2025-11-25"]);
    expect((await client.request("initialize", { protocolVersion: 1 })).error.code).toBe(-32602);
  });

  test("a modern request takes nothing from a handshake on its connection, and changes nothing of it", async () => {
    const client = await connect("2024-11-05");
    expect((await client.call("abilities", {}, modernMeta())).content[0].text).toBe("false,false,false");
    expect(await client.call("add", { a: 1, b: 1 }, modernMeta())).toHaveProperty("structuredContent");
    expect(Object.keys(await client.call("add", { a: 1, b: 1 }))).toEqual(["content"]);
  });

  test("discovery names every revision, and an unknown one is refused with the others", async () => {
    const client = await connect(MODERN);
    expect(await client.result("server/discover")).toMatchObject({
      supportedVersions: [MODERN, ...LEGACY_VERSIONS.toReversed()],
      instructions: "Be brief.",
      ttlMs: 0,
      cacheScope: "public",
    });
    const { error } = await client.request("tools/list", {
      _meta: { "io.modelcontextprotocol/protocolVersion": "2031-01-01" },
    });
    expect(error).toMatchObject({
      code: -32022,
      data: { requested: "2031-01-01", supported: expect.arrayContaining([MODERN]) },
    });
    expect(
      (await client.request("tools/list", { _meta: { "io.modelcontextprotocol/logLevel": "loud" } })).error.code,
    ).toBe(-32602);
    expect(await client.result("resources/read", { uri: "note://a" })).toMatchObject({
      ttlMs: 0,
      cacheScope: "private",
    });
  });

  test("each era lacks the other's methods", async () => {
    expect((await (await connect(MODERN)).request("ping")).error.code).toBe(-32601);
    const legacy = await connect("2025-11-25");
    expect((await legacy.request("subscriptions/listen", { notifications: {} })).error.code).toBe(-32601);
    expect((await legacy.request("logging/setLevel", { level: "loud" })).error.code).toBe(-32602);
    expect(await legacy.result("ping")).toEqual({});
  });
});
