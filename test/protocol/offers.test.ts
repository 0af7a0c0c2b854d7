import { beforeAll, describe, expect, test } from "vitest";
import { connectStdio } from "../support/transports.ts";
import type { WireClient } from "../support/wire-client.ts";
import { buildFixture } from "./fixture.ts";

let client: WireClient;
beforeAll(async () => {
  client = await connectStdio(await buildFixture()).greet("2025-11-25");
});

const read = async (uri: string) => (await client.result("resources/read", { uri })).contents[0];
const codeOf = async (method: string, params: object) => (await client.request(method, params)).error?.code;

describe("resources", () => {
  test("are listed apart from templates", async () => {
    expect((await client.result("resources/list")).resources).toEqual([
      {
        uri: "resource://rules",
        name: "rules",
        title: "Rules",
        description: "The house rules.",
        mimeType: "text/markdown",
      },
      { uri: "bytes://logo", name: "logo", mimeType: "application/octet-stream" },
      { uri: "note://a", name: "first", mimeType: "application/json" },
    ]);
    expect((await client.result("resources/templates/list")).resourceTemplates[0]).toEqual({
      uriTemplate: "user://{id}/posts{?limit,order}",
      name: "posts",
      mimeType: "application/json",
    });
  });

  test("carry bytes as a blob, and only the declared keys of an object", async () => {
    expect((await read("bytes://logo")).blob).toBe("AP8=");
    expect((await read("note://a")).text).toBe('{"id":"a"}');
  });

  test.each([
    ["user://7/posts", '{"id":7,"limit":10,"order":"newest"}'],
    ["user://7/posts?order=oldest&limit=2", '{"id":7,"limit":2,"order":"oldest"}'],
    ["user://ada/posts", "posts of ada"],
    ["file://a%20b.txt", "a b.txt"],
    ["file://100%2525", "100%25"],
    ["file://..hidden", "..hidden"],
    ["file://%252e%252e%252f", "%2e%2e%2f"],
    ["tree://a/b%2Fc/caf%C3%A9", "a/b/c/café"],
    ["parts://x-y-z-w.tar.gz/end", "x-y|z|w.tar|gz"],
  ])("read %s", async (uri, text) => {
    expect(await read(uri)).toMatchObject({ uri, text });
  });

  test.each([
    "user://404/posts",
    "user://7/posts?limt=2",
    "user://7/posts?limit=1&limit=2",
    "file://",
    "file://a/b",
    "file://..",
    "file://%2e%2e",
    "file://..%2Fsecret",
    "file://a%5Cb",
    "file://a%00",
    "file://%E0%A4",
    "tree://../secret",
    "tree://a/%2E%2E/b",
    "tree://a/..",
    "tree:///etc/passwd",
    "tree://%2Fetc",
    "tree://a\\b",
  ])("do not find %s", async (uri) => {
    expect(await codeOf("resources/read", { uri })).toBe(-32002);
  });

  test("get through 100 kB of near misses, which backtracking would not", async () => {
    expect(await codeOf("resources/read", { uri: `parts://${"a-.".repeat(34_000)}/en` })).toBe(-32002);
  });

  test("say why a variable does not fit, and pass on a ToolError", async () => {
    const { error } = await client.request("resources/read", { uri: "user://7/posts?limit=many" });
    expect(error).toMatchObject({ code: -32602, message: expect.stringContaining("limit") });
    expect((await client.request("resources/read", { uri: "broken://tool" })).error.message).toBe("Out of order.");
    expect(await codeOf("resources/read", { uri: 7 })).toBe(-32602);
    expect(await codeOf("resources/subscribe", { uri: "unknown://x" })).toBe(-32002);
  });
});

describe("prompts", () => {
  test("are listed with their arguments", async () => {
    expect((await client.result("prompts/list")).prompts).toEqual([
      {
        name: "greeting",
        description: "Greets someone.",
        arguments: [
          { name: "name", required: true },
          { name: "place", required: true },
        ],
      },
      {
        name: "review",
        title: "Review",
        description: "Reviews code.",
        arguments: [
          { name: "code", description: "The code", required: true },
          { name: "depth", description: "an integer; default: 1", required: false },
          {
            name: "tone",
            description: expect.stringMatching(/"kind".*"keen".*"blunt"; default: "kind"/),
            required: false,
          },
        ],
      },
    ]);
  });

  test("put values into a template once, as text", async () => {
    expect(
      await client.result("prompts/get", { name: "greeting", arguments: { name: "{place} $&", place: "7" } }),
    ).toEqual({
      description: "Greets someone.",
      messages: [{ role: "user", content: { type: "text", text: "Hello {place} $&, {braces} and {place} $& from 7" } }],
    });
  });

  test.each([
    { name: "nothing" },
    { name: "review" },
    { name: "greeting", arguments: { name: "Ada" } },
    { name: "review", arguments: { code: "x", depth: "deep" } },
    { name: "review", arguments: "x" },
  ])("refuse %j", async (params) => {
    expect(await codeOf("prompts/get", params)).toBe(-32602);
  });
});

describe("completion", () => {
  const review = { type: "ref/prompt", name: "review" };
  const complete = async (ref: object, name: string, value: string, context?: object) =>
    (await client.result("completion/complete", { ref, argument: { name, value }, context })).completion;

  test("offers the literals of a union", async () => {
    expect(await complete(review, "tone", "K")).toEqual({ values: ["kind", "keen"], total: 2, hasMore: false });
    const posts = { type: "ref/resource", uri: "user://{id}/posts{?limit,order}" };
    expect((await complete(posts, "order", "n")).values).toEqual(["newest", "name"]);
    expect((await complete(review, "depth", "")).values).toEqual([]);
  });

  test("calls @complete with the other arguments, and sends at most 100 values", async () => {
    expect((await complete(review, "code", "x")).values).toEqual(["x0"]);
    const many = await complete(review, "code", "x", { arguments: { depth: "150" } });
    expect([many.values.length, many.total, many.hasMore]).toEqual([100, 150, true]);
  });

  test.each([
    {},
    { ref: { type: "ref/prompt", name: "nothing" }, argument: { name: "a", value: "" } },
    { ref: { type: "ref/tool", name: "review" }, argument: { name: "a", value: "" } },
    { ref: review, argument: { name: "code" } },
    { ref: review, argument: { name: "code", value: "" }, context: { arguments: { depth: 1 } } },
  ])("refuses %j", async (params) => {
    expect(await codeOf("completion/complete", params)).toBe(-32602);
  });
});
