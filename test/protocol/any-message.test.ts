import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { exchange, modernHeaders } from "../support/http.ts";
import { startHttp } from "../support/process.ts";
import { connectStdio } from "../support/transports.ts";
import { ALL_CAPABILITIES, modernMeta } from "../support/wire-client.ts";
import { buildFixture } from "./fixture.ts";

const SEED = 20_260_728;

const VALID: [string, object][] = [
  ["initialize", { protocolVersion: "2024-11-05", capabilities: {} }],
  ["initialize", { protocolVersion: "2025-11-25", capabilities: {} }],
  ["server/discover", {}],
  ["ping", {}],
  ["logging/setLevel", { level: "info" }],
  ["tools/list", { cursor: null }],
  ["tools/call", { name: "add", arguments: { a: 1, b: 2 } }],
  ["tools/call", { name: "media", arguments: {} }],
  ["tools/call", { name: "chatty" }],
  ["tools/call", { name: "fail", arguments: { how: "tool" } }],
  ["tools/call", { name: "routed", arguments: { tenant: "t", options: { dry: true } } }],
  [
    "tools/call",
    { name: "together", requestState: undefined, inputResponses: { who: { action: "accept", content: {} } } },
  ],
  [
    "tools/call",
    {
      name: "interview",
      arguments: { label: "x" },
      inputResponses: { who: { action: "accept", content: { name: "A" } } },
    },
  ],
  ["resources/read", { uri: "user://7/posts?limit=2" }],
  ["resources/get", { name: "rules" }],
  ["resources/subscribe", { uri: "note://a" }],
  ["resources/unsubscribe", { uri: "note://a" }],
  ["resources/templates/list", {}],
  ["prompts/get", { name: "greeting", arguments: { name: "a", place: "b" } }],
  ["prompts/render", { name: "review", variables: { code: "x" } }],
  [
    "completion/complete",
    { ref: { type: "ref/prompt", name: "review" }, argument: { name: "tone", value: "k" }, context: { arguments: {} } },
  ],
  ["subscriptions/listen", { notifications: { resourceSubscriptions: 7 } }],
  ["notifications/cancelled", { requestId: 1 }],
  ["$/cancelRequest", { id: 1 }],
];

const hostile = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(
    undefined,
    null,
    "",
    "__proto__",
    "constructor",
    "%",
    "\ud800",
    -1,
    1e308,
    [],
    { toString: 1 },
    JSON.parse('{"__proto__":{"id":1}}'),
  ),
);

function slotsOf(value: any): [any, string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key): [any, string][] => [[value, key], ...slotsOf(value[key])]);
}

/** A valid request of either era with up to three of its values, at any depth, replaced. */
const message = fc
  .tuple(fc.constantFrom(...VALID), fc.boolean(), fc.array(fc.tuple(fc.nat(), hostile), { maxLength: 3 }))
  .map(([[method, params], isModern, changes]) => {
    const _meta = { progressToken: 1, ...(isModern && modernMeta(ALL_CAPABILITIES)) };
    const changed = structuredClone({ jsonrpc: "2.0", id: "asked", method, params: { ...params, _meta } });
    for (const [index, value] of changes) {
      const slots = slotsOf(changed);
      const [owner, key] = slots[index % slots.length];
      owner[key] = structuredClone(value);
    }
    return changed as any;
  })
  // A listener that is accepted rightly stays open.
  .filter(
    ({ method, params }) => method !== "subscriptions/listen" || params?.notifications?.resourceSubscriptions === 7,
  );

const text = fc.oneof(
  { weight: 8, arbitrary: message.map((each) => JSON.stringify(each)) },
  fc.array(fc.oneof(message, hostile), { maxLength: 4 }).map((batch) => JSON.stringify(batch)),
  fc.tuple(message, fc.nat(200)).map(([each, cut]) => JSON.stringify(each).slice(0, cut + 1)),
);

function isOwedReply(line: string) {
  const isSilent = (each: any) => each?.jsonrpc === "2.0" && typeof each.method === "string" && !("id" in each);
  try {
    const parsed = JSON.parse(line);
    if (!Array.isArray(parsed)) return !isSilent(parsed);
    return parsed.length === 0 || line.includes('protocolVersion":') || !parsed.every(isSilent);
  } catch {
    return true;
  }
}

let file: string;
beforeAll(async () => {
  file = await buildFixture();
});

test("on stdio, every request gets exactly one reply, and none is a defect of the server", async () => {
  const client = connectStdio(file);
  const lines = fc.sample(text, { seed: SEED, numRuns: 4000 });
  for (const line of lines) client.link.send(line);
  // Requests that wait on a question are answered when the input ends.
  client.close();
  expect(await client.server.exited).toBe(0);
  const replies = client.received.filter(({ method }) => method === undefined);
  expect(replies).toHaveLength(lines.filter(isOwedReply).length);
  for (const reply of replies.flat()) expect(["result" in reply, "error" in reply].filter(Boolean)).toHaveLength(1);
  expect(client.server.stderr).not.toMatch(/a request failed|uncaught|unhandled|TypeError/);
});

test("over HTTP, every request gets its reply, and none is a defect of the server", async () => {
  const server = await startHttp(file);
  const property = fc.asyncProperty(text, fc.boolean(), async (body, withHeaders) => {
    const method = /"method":"([\w/]+)"/.exec(body)?.[1];
    const name = /"(?:name|uri)":"([^"]*)"/.exec(body)?.[1];
    const headers = withHeaders && !body.startsWith("[") ? modernHeaders({ method, params: { name } }) : {};
    const response = await exchange(server.url, { body, headers });
    expect(response.status).toBeLessThan(500);
    expect(response.body !== "").toBe(isOwedReply(body));
  });
  await fc.assert(property, { seed: SEED, numRuns: 500 });
  expect(server.stderr).not.toMatch(/a request failed|uncaught|unhandled|TypeError/);
});
