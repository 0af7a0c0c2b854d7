import { createHash } from "node:crypto";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { Client, SSEClientTransport as ModernSse } from "@modelcontextprotocol/client";
import { SSEClientTransport as LegacySse } from "@modelcontextprotocol/sdk/client/sse.js";
import { ResourceUpdatedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { beforeAll, describe, expect, test } from "vitest";
import { hash } from "../../runtime/execute/hash.ts";
import { startWithClock } from "../auth/support/serving.ts";
import { buildFile, buildSource } from "../support/build.ts";
import { exchange, modernHeaders, open, rpc } from "../support/http.ts";
import { officialClient, officialHttp } from "../support/official.ts";
import { startHttp } from "../support/process.ts";
import { connectStdio } from "../support/transports.ts";
import { modernMeta } from "../support/wire-client.ts";
import { bearer, Trace, waitFor } from "../tasks/support.ts";
import { callOf, type Place, RELEASED_ID, Session, Stream, TOOLS } from "./client.ts";
import { startProxy } from "./proxy.ts";
import { resumptionCases } from "./resumption-cases.ts";
import { scopeCases } from "./scope-cases.ts";
import { updateCases } from "./update-cases.ts";

const place = {} as Place;
let file: string;
const start = (args: string[] = [], env = {}) => startHttp(file, { args, env: { TRACE: place.trace.folder, ...env } });

beforeAll(async () => {
  file = await buildFile(TOOLS);
  place.trace = new Trace();
  place.a = (await start()).url;
  place.b = place.a;
});

scopeCases(place);
resumptionCases(place);
updateCases(place);

function digestOf(body: string, principal: string) {
  return createHash("sha256")
    .update(JSON.stringify([body, principal]))
    .digest("hex")
    .slice(0, 32);
}

test("a principal's session id needs its digest: the checksum of an anonymous one will not do", async () => {
  const body = `2025-11-25.000.${"1".repeat(32)}.0`;
  const statusWith = async (ending: string) => {
    const headers = { Authorization: "Bearer ann", "Mcp-Session-Id": `${body}.${ending}` };
    return (await exchange(place.a, { headers, body: rpc("ping") })).status;
  };
  expect(await statusWith(digestOf(body, "ann"))).toBe(200);
  for (const principal of ["ann", undefined])
    expect(await statusWith(hash(JSON.stringify([body, principal])))).toBe(404);
});

test("10,000 sessions push out only their own principal's, which ends if it had subscriptions", async () => {
  const { url } = await start();
  const [bob, ann] = [await Session.open(url, "bob"), await Session.open(url)];
  for (const session of [bob, ann]) await session.subscribe("note://a");
  const body = JSON.stringify(rpc("ping"));
  const ping = (number: number) => {
    const id = `2025-11-25.000.${String(number).padStart(32, "0")}.0`;
    const headers = `Host: localhost\r\nAuthorization: Bearer ann\r\nMcp-Session-Id: ${id}.${digestOf(id, "ann")}`;
    const last = number % 1000 === 999 ? "Connection: close\r\n" : "";
    return `POST /mcp HTTP/1.1\r\n${headers}\r\n${last}Content-Length: ${body.length}\r\n\r\n${body}`;
  };
  const flood = Array.from({ length: 10 }, (_, thousand) => {
    const socket = connect(Number(new URL(url).port), "127.0.0.1");
    socket.write(Array.from({ length: 1000 }, (_, index) => ping(thousand * 1000 + index)).join(""));
    return text(socket);
  });
  expect((await Promise.all(flood)).join().match(/HTTP\/1.1 200/g)).toHaveLength(10_000);
  expect((await ann.touch()).status).toBe(404);
  const stream = await bob.stream();
  await bob.touch("note://a");
  await waitFor(() => stream.gist.includes("note://a"));
  await (await Session.open(url)).expectServed();
});

describe.concurrent("a session id", () => {
  test("ends in the SHA-256 of the rest and its principal, and serves nobody else", async () => {
    const session = await Session.open(place.a);
    const [, body, digest] = /^(.*)\.(\w+)$/.exec(session.headers["Mcp-Session-Id"]) as string[];
    expect(digest).toBe(digestOf(body, "ann"));
    expect((await session.as("bob").post(callOf("echo", { text: "" }))).status).toBe(404);
    await session.expectServed();
  });

  test("from version 0.1.0 goes on, for its principal alone", async () => {
    const session = (await Session.open(place.a)).with({ "Mcp-Session-Id": RELEASED_ID });
    expect((await session.as("bob").post(callOf("echo", { text: "" }))).status).toBe(404);
    await session.expectServed();
  });
});

describe.concurrent("a silent call", () => {
  let url: string;
  beforeAll(async () => {
    url = (await start([], { HURRY: "1" })).url;
  });
  const BOTH = { Accept: "application/json, text/event-stream" };

  test.each([
    ["2026-07-28", (body) => modernHeaders(body), modernMeta()],
    ["2025 with no session", () => ({ "MCP-Protocol-Version": "2025-06-18" }), undefined],
    ["plain JSON-RPC that asks for a stream", () => BOTH, undefined],
  ])("in %s gets headers and comments, and then its result", async (_, headersOf, meta) => {
    const label = place.trace.label();
    const body = callOf("wait", { label }, meta);
    const stream = new Stream(await open(url, { body, headers: { ...bearer(), ...headersOf(body) } }));
    await waitFor(() => stream.text.startsWith(": keep-alive\n\n: keep-alive\n\n"));
    place.trace.open(label);
    expect(await stream.whole()).toMatchObject({ gist: [`${label} done`], ids: [] });
    await (await Session.open(url)).expectServed();
  });

  test.each(["*/*", "application/json"])("stays JSON in plain JSON-RPC with Accept: %s", async (Accept) => {
    const [label, later] = [place.trace.label(), place.trace.label()];
    const calling = exchange(url, { body: callOf("wait", { label }), headers: { ...bearer(), Accept } });
    await place.trace.until(label);
    await open(url, { body: callOf("wait", { label: later }), headers: { ...bearer(), ...BOTH } });
    for (const each of [label, later]) place.trace.open(each);
    expect((await calling).json.result.content[0].text).toBe(`${label} done`);
  });

  test("outlasts its token, which could not have had a notification", async () => {
    const label = place.trace.label();
    const body = callOf("wait", { label }, modernMeta());
    const stream = new Stream(await open(url, { body, headers: { ...bearer("expired"), ...modernHeaders(body) } }));
    await waitFor(() => stream.text.includes("keep-alive"));
    place.trace.open(label);
    expect((await stream.whole()).gist).toEqual([`${label} done`]);
  });

  test("before 2025-11-25 gets an id with a ping, in place of an empty event", async () => {
    const [session, label] = [await Session.open(url, "ann", "2025-06-18"), place.trace.label()];
    const stream = await session.stream(callOf("wait", { label }));
    const lastId = await stream.breakAfter(1);
    expect(stream.gist).toEqual(["ping"]);
    place.trace.open(label);
    expect((await (await session.resume(lastId)).whole()).gist.at(-1)).toBe(`${label} done`);
  });
});

describe.concurrent("what is kept for resuming", () => {
  test("tells the official client, which comes back after an error, that there is no more", async () => {
    const [client, label, statuses] = [officialClient("legacy"), place.trace.label(), [] as number[]];
    const watching: typeof fetch = async (...args) => {
      const response = await fetch(...args);
      statuses.push(response.status);
      return response;
    };
    await client.connect(officialHttp("legacy", place.a, { requestInit: { headers: bearer() }, fetch: watching }));
    place.trace.open(label);
    await expect(client.callTool({ name: "report", arguments: { label, ending: "error" } })).rejects.toThrow("No good");
    await waitFor(() => statuses.includes(204));
  });

  test("keeps a stopping server's port open until its client is back", async () => {
    const server = await start();
    const [session, label] = [await Session.open(server.url), place.trace.label()];
    const lastId = await (await session.stream(callOf("report", { label }))).breakAfter(2);
    await session.expectServed();
    const stopped = server.stop();
    await waitFor(async () => (await exchange(`${server.origin}/health`)).status === 503);
    place.trace.open(label);
    await place.trace.until(label, "passed");
    expect((await (await session.resume(lastId)).whole()).gist).toEqual(["after", `${label} done`]);
    expect(await stopped).toBe(0);
  });

  test("is counted, gives way to its own principal's newer streams alone, and goes with its session", async () => {
    const { url, origin } = await start(["--request-memory", "4MB"]);
    const held = async () => {
      const { body } = await exchange(`${origin}/metrics`, { headers: bearer("eve+nbmcp:events") });
      return Number(/^nbmcp_request_memory_bytes (\d+)/m.exec(body)?.[1]);
    };
    const [ann, bob, label] = [await Session.open(url), await Session.open(url, "bob"), place.trace.label()];
    const report = () => callOf("report", { label, size: 200_000 });
    const unsent = await (await ann.stream(report())).breakAfter(2);
    await ann.expectServed();
    place.trace.open(label);
    const firstIdOf = async (session: Session) => (await (await session.stream(report())).whole()).ids[0];
    const [oldest, bobs] = [await firstIdOf(ann), await firstIdOf(bob)];
    let newest = "";
    for (let count = 0; count < 30; count++) newest = await firstIdOf(ann);
    expect(await held()).toSatisfy((bytes: number) => bytes > 600_000 && bytes < 2_000_000);
    const endOf = async (session: Session, id: string) => (await (await session.resume(id)).whole()).gist.at(-1);
    expect(await endOf(ann, oldest)).toBe(-32603);
    for (const [session, id] of [
      [ann, newest],
      [ann, unsent],
      [bob, bobs],
    ] as const) {
      expect(await endOf(session, id)).toBe(`${label} done`);
    }
    await ann.expectServed();
    await Promise.all([ann.end(), bob.end()]);
    await waitFor(async () => (await held()) === 0);
  });
});

describe.concurrent("clients and platforms", () => {
  test("Accept: text/event-stream alone gets a stream, but for a refusal with a status", async () => {
    const session = (await Session.open(place.a)).with({ Accept: "text/event-stream" });
    const greeting = await (await session.stream(rpc("initialize"))).whole();
    expect([greeting.messages.length, greeting.response.headers["mcp-session-id"]]).toEqual([1, expect.any(String)]);
    expect((await (await session.stream(callOf("echo", { text: "hi" }))).whole()).gist).toEqual(["hi"]);
    expect((await (await session.stream(callOf("unknown"))).whole()).gist).toEqual([-32602]);
    expect(await session.post(callOf("erase"))).toMatchObject({ status: 403, json: { error: { code: -31403 } } });
    expect((await session.post({ jsonrpc: "2.0", method: "notifications/initialized" })).status).toBe(202);
  });

  test.each([
    ["Mcp-Param-City", callOf("visit", { city: "Zürich" }, modernMeta()), "Zürich"],
    ["Mcp-Name", rpc("resources/read", { uri: "note://é", _meta: modernMeta() }), "note://é"],
  ])("%s is refused raw if it is not ASCII, and taken as Base64", async (name, body, raw) => {
    // As bytes: with a text for the body, Node would encode the headers as UTF-8 too.
    const post = async (value: string) => {
      const headers = { ...bearer(), ...modernHeaders(body), [name]: value };
      const response = await fetch(place.a, { method: "POST", headers, body: Buffer.from(JSON.stringify(body)) });
      return [response.status, ((await response.json()) as any).error?.code];
    };
    expect(await post(raw)).toEqual([400, -32020]);
    expect(await post(`=?base64?${Buffer.from(raw).toString("base64")}?=`)).toEqual([200, undefined]);
  });

  test.each([
    ["1.x", "/sse", LegacySse],
    ["1.x", "/sse/", LegacySse],
    ["2.x", "/sse?a=/b", ModernSse],
  ])("the official client %s reaches %s behind a proxy that strips a prefix", async (major, path, Transport) => {
    const { origin } = await startProxy((_, target) =>
      target.startsWith("/api/v1/") ? new URL(place.a).origin + target.slice("/api/v1".length) : undefined,
    );
    const client = major === "1.x" ? officialClient("legacy") : new Client({ name: "test", version: "1" });
    await client.connect(new Transport(new URL(`${origin}/api/v1${path}`), { requestInit: { headers: bearer() } }));
    expect((await client.callTool({ name: "echo", arguments: { text: "hi" } })).content[0].text).toBe("hi");
    await client.close();
  });

  test("--stateless issues no session id, ignores the platform's, and offers nothing that needs one", async () => {
    const { url } = await start(["--stateless"]);
    const headers = { ...bearer(), "Mcp-Session-Id": "from-the-platform" };
    const greeting = await exchange(url, { headers, body: rpc("initialize") });
    expect([greeting.headers["mcp-session-id"], greeting.json.result.capabilities.resources]).toEqual([undefined, {}]);
    for (const method of ["GET", "DELETE"]) expect((await exchange(url, { method, headers })).status).toBe(405);
    const { json } = await exchange(url, { headers, body: rpc("resources/subscribe", { uri: "note://a" }) });
    expect(json.error.message).toContain("needs a session");
    const client = officialClient("legacy");
    await client.connect(officialHttp("legacy", url, { requestInit: { headers } }));
    expect((await client.callTool({ name: "echo", arguments: { text: "hi" } })).content[0].text).toBe("hi");
  });
});

describe.concurrent("after a restart without Redis", () => {
  const sessions = {} as Record<string, { session: Session; lastId: string }>;
  const heard: string[] = [];
  let official: any;

  beforeAll(async () => {
    const proxy = await startProxy(() => current.url);
    let current = await start();
    const before = async (name: string, uris: string[], version?: string) => {
      const session = await Session.open(`${proxy.origin}/mcp`, "ann", version);
      const stream = await session.stream();
      await session.subscribe("note://dropped", ...uris);
      await session.post(rpc("resources/unsubscribe", { uri: "note://dropped" }));
      await session.subscribe("note://witness");
      await waitFor(() => session.touch("note://witness").then(() => stream.gist.includes("note://witness")));
      sessions[name] = { session, lastId: stream.ids.at(-1) as string };
    };
    await before("2025-11-25", ["note://a,é", "inbox://bob"]);
    await before("2025-06-18", ["note://a,é"], "2025-06-18");
    await before("many", ["note://".padEnd(2040, "x")]);
    await before("forgetful", ["note://a"]);

    official = officialClient("legacy");
    official.setNotificationHandler(ResourceUpdatedNotificationSchema, ({ params }) => heard.push(params.uri));
    await official.connect(officialHttp("legacy", proxy.origin, { requestInit: { headers: bearer() } }));
    await official.subscribeResource({ uri: "note://official" });
    await waitFor(() => sessions.many.session.touch("note://official").then(() => heard.length > 0));
    const old = current;
    current = await start();
    await old.stop("SIGKILL");
    heard.length = 0;
  });

  test("the official client is told that it may have missed a change, and hears of the next", async () => {
    await waitFor(() => heard.length === 1);
    await official.callTool({ name: "touch", arguments: { uris: ["note://official"] } });
    await waitFor(() => heard.length === 2);
  });

  test.each(["2025-11-25", "2025-06-18"])("a client of %s gets back what it may hear of", async (version) => {
    const { session, lastId } = sessions[version];
    const stream = await session.resume(lastId);
    await waitFor(() => stream.gist.includes("note://witness"));
    await session.touch("note://dropped", "inbox://bob", "note://a,é");
    await waitFor(() => stream.gist.filter((uri) => uri === "note://a,é").length > 1);
    expect(new Set(stream.gist.filter((uri) => uri !== "ping"))).toEqual(new Set(["note://a,é", "note://witness"]));
  });

  test("a client that cannot bring its subscriptions back learns that its session has ended", async () => {
    const { many, forgetful } = sessions;
    expect((await forgetful.session.stream()).response.statusCode).toBe(404);
    expect((await many.session.resume(many.lastId)).response.statusCode).toBe(404);
    expect((await many.session.touch()).status).toBe(404);
    const next = await Session.open(many.session.url);
    expect((await next.stream()).response.statusCode).toBe(200);
    await next.expectServed();
  });
});

test("a session from before a restart that never brings its subscriptions back ends, after time to do so", async () => {
  const [lapsed, returned] = [await Session.open(place.a), await Session.open(place.a)];
  const lastId = await (await returned.stream()).breakAfter(1);
  const { url, advance } = await startWithClock(file, {});
  const fresh = await Session.open(url);
  for (const session of [lapsed, returned, fresh]) await session.at(url).expectServed();
  await returned.at(url).resume(lastId);
  await advance(16);
  expect((await lapsed.at(url).touch()).status).toBe(404);
  for (const session of [returned, fresh]) await session.at(url).expectServed();
});

test("with no middleware, only a resource that takes a Context is read for its subscribers, and none can spin the server", async () => {
  const source = `
    import type { Context } from "nbmcp";
    let reads = 0;
    /** @resource gone://{id} */
    export function gone(id: string): string | undefined { reads++; return undefined; }
    /** @resource mine://{id} */
    export function mine(id: string, ctx: Context): string | undefined { return undefined; }
    /** @resource views://all */
    export function views(ctx: Context) { ctx.resourceUpdated("views://all"); return "seen"; }
    /** @tool */
    export function touch(uris: string[], ctx: Context) { uris.forEach(ctx.resourceUpdated); return String(reads); }`;
  const client = await connectStdio(await buildSource(source)).greet("2025-11-25");
  const uris = ["mine://a", "gone://a", "views://all"];
  for (const uri of uris) await client.result("resources/subscribe", { uri });
  await client.call("touch", { uris });
  const heard = () => client.notifications("notifications/resources/updated").map(({ uri }) => uri);
  await waitFor(() => heard().length > 2);
  expect(heard().slice(0, 3)).toEqual(["gone://a", "views://all", "views://all"]);
  expect(await client.text("touch", { uris: [] })).toBe("0");
});
