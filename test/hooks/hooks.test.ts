import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { startIssuer } from "../auth/support/issuer.ts";
import { bearer, buildServer, callTool, startWithClock, watchEvents } from "../auth/support/serving.ts";
import { scratchFolder } from "../support/build.ts";
import { exchange, rpc } from "../support/http.ts";
import { runToExit, startHttp } from "../support/process.ts";
import { connectOverNetwork, connectStdio, connectWebSocket } from "../support/transports.ts";
import { MODERN } from "../support/wire-client.ts";

const env = { API_KEY: "a-long-secret", DB_PORT: "5432" };

let file: string;
beforeAll(async () => {
  file = await buildServer("hooked");
});

describe("configuration", () => {
  const read = async (given: object) =>
    (await connectStdio(file, { env: { ...env, ...given } }).call("configuration")).structuredContent;

  test("arrives as the declared types, before the first request", async () => {
    const given = { API_KEY: "12345678", VERBOSE: "false", UPSTREAM: "https://api.example/v1", REGIONS: '["eu"]' };
    expect(await read(given)).toEqual({
      API_KEY: "12345678",
      DB_PORT: 5432,
      PACE: "safe",
      VERBOSE: false,
      REGIONS: ["eu"],
      upstreamHost: "api.example",
    });
  });

  test("takes an empty variable as one that is not set", async () => {
    expect(await read({ PACE: "", VERBOSE: "" })).toEqual({ ...env, DB_PORT: 5432, PACE: "safe" });
  });

  test("from a file with CRLF line ends is the same", async () => {
    const given = { API_KEY: "a-long-secret\r", DB_PORT: "5432\r", PACE: "safe\r", VERBOSE: "\r" };
    expect(await read(given)).toEqual({ ...env, DB_PORT: 5432, PACE: "safe" });
  });

  test("that does not fit stops the start, naming every variable and no value", async () => {
    const wrong = { DB_PORT: "70000", PACE: "hunter2", VERBOSE: "hunter2", UPSTREAM: "hunter2" };
    const { code, stdout, stderr } = await runToExit(file, { env: wrong });
    expect(stderr.match(/\w+ is (not set|wrong)/g)).toEqual([
      "API_KEY is not set",
      ...Object.keys(wrong).map((name) => `${name} is wrong`),
    ]);
    expect(stderr).toMatch(/DB_PORT is wrong: .*65535/);
    expect(stderr).not.toMatch(/hunter2|70000|hook:/);
    expect([code, stdout]).toEqual([1, ""]);
  });

  test("is listed by --help, which needs none of it", async () => {
    const { code, stdout } = await runToExit(file, { args: ["--help"], env: { API_KEY: "hunter2" } });
    expect(stdout).toMatch(/API_KEY .*The key of the upstream service/);
    expect(stdout).toMatch(/PACE .*"fast".*"safe".*\(default "safe"\)/);
    expect(stdout).not.toContain("hunter2");
    expect(code).toBe(0);
  });
});

describe("the lifecycle", () => {
  const steps = (stderr: string) => stderr.match(/(?<=^hook: |^call: )\w+|listening/gm);

  test("runs the start hooks before it listens, and the stop hooks after the last call", async () => {
    const server = await startHttp(file, { env });
    const call = callTool(server.url, "key-ada", "linger");
    await server.waitForStderr(/call: begun/);
    expect(await server.stop()).toBe(0);
    expect((await call).json.result.content[0].text).toBe("finished");
    expect(steps(server.stderr)).toEqual(["start", "warm", "listening", "begun", "done", "stop", "sweep"]);
  });

  test("serves nothing if a start hook throws", async () => {
    const { code, stderr } = await runToExit(file, { args: ["--http", "0"], env: { ...env, API_KEY: "rejected" } });
    expect(stderr).toMatch(/could not start: Error: The upstream refuses the key.\n.*hooked\.ts:\d+/);
    expect([code, steps(stderr)]).toEqual([1, null]);
  });

  test("runs every stop hook when stdin ends, and exits with 1 if one throws", async () => {
    const { code, stderr } = await runToExit(file, { env: { ...env, PACE: "fast" } });
    expect(stderr).toContain("@onStop failed: Error: It did not close.");
    expect([code, steps(stderr)]).toEqual([1, ["start", "warm", "stop", "sweep"]]);
  });
});

describe.each(["2025-11-25", MODERN])("middleware on %s", (version) => {
  let client: ReturnType<typeof connectStdio>;
  beforeAll(async () => {
    client = await connectStdio(file, { env }).greet(version);
  });
  const trail = async () => (await client.call("take_trail")).structuredContent.trail;
  const double = (n: unknown, middleware?: string) => client.call("double", { n }, { middleware });

  test.each([
    ["tools/call", { name: "double", arguments: { n: 2 } }, "tool double", { structuredContent: { twice: 4 } }],
    ["resources/read", { uri: "doc://a" }, "resource page doc://a", { contents: [{ text: "page a" }] }],
    ["prompts/get", { name: "greet", arguments: { name: "Ada" } }, "prompt greet", { messages: [{ role: "user" }] }],
    [
      "completion/complete",
      { ref: { type: "ref/prompt", name: "greet" }, argument: { name: "name", value: "A" } },
      "completion greet",
      { completion: { values: ["Ada"] } },
    ],
  ])("wraps %s, in export order", async (method, params, seen, result) => {
    expect(await client.result(method, params)).toMatchObject(result);
    expect(await trail()).toEqual([`outer ${seen}`, "inner", "body", "outer done"]);
  });

  test.each([
    [{}, { structuredContent: { result: [1, 2] } }],
    [{ progressToken: 1, "nbmcp/stream": true }, { _meta: { "nbmcp/chunks": 2 } }],
  ])("spans the whole of a generator called with %j", async (meta, result) => {
    expect(await client.call("count", { to: 2 }, meta)).toMatchObject(result);
    expect(await trail()).toEqual(["outer tool count", "inner", "chunk 1", "chunk 2", "outer done"]);
  });

  test.each(["on_thread", "in_process"])(
    "wraps %s, whose worker has the configuration and the principal",
    async (name) => {
      expect((await client.call(name)).structuredContent).toEqual({ id: "nbmcp:owner", port: 5432 });
      expect(await trail()).toEqual([`outer tool ${name}`, "inner", "outer done"]);
    },
  );

  test("sees only valid arguments, as they were repaired", async () => {
    expect((await double("many")).isError).toBe(true);
    expect(await trail()).toEqual([]);
    expect(await double("3", "stamp")).toMatchObject({ structuredContent: { twice: 6 }, _meta: { stamp: { n: 3 } } });
    await trail();
  });

  test.each([
    ["deny", true, "Not today."],
    ["answer", undefined, "from the cache"],
    ["forget", true, "middleware must call next()"],
    ["garble", true, "middleware must call next()"],
  ])("can %s without running the body", async (way, isError, text) => {
    const result = await double(1, way);
    expect([result.isError, result.content[0].text]).toEqual([isError, expect.stringContaining(text)]);
    expect(await trail()).toEqual(["outer tool double", "outer done"]);
  });

  const content = [{ type: "text", text: '{"twice":2}' }];
  const structuredContent = { twice: 2 };
  const printed = `{ content: [ { type: 'text', text: '{"twice":2}' } ], structuredContent: { twice: 2 } }`;
  test.each([
    ["edit", { content: [{ text: "edited" }], structuredContent }],
    ["set", { content, structuredContent: { twice: 0 } }],
    ["flag", { content, isError: true }],
    ["replace", { content, structuredContent: { twice: 0 } }],
    ["define", { content: [{ text: "defined" }], structuredContent }],
    ["add", { content, structuredContent, _meta: { seen: true } }],
    ["clone", { content, structuredContent }],
    ["print", { content: [{ text: printed }] }],
    ["copy call", { content: [{ text: "kind,name,uri,arguments,principal,meta,locals,signal false" }] }],
  ])("has plain objects to work with: %s", async (way, result) => {
    expect(await double(1, way)).toMatchObject(result);
    await trail();
  });

  test("sees what the body throws, and shares its locals with it", async () => {
    expect((await double(-1, "recover")).content[0].text).toBe("recovered from a negative number");
    expect((await double(-1)).isError).toBe(true);
    expect((await client.call("whoami")).structuredContent.tenant).toBe("tenant of nbmcp:owner");
  });
});

describe("@authenticate", () => {
  let server: Awaited<ReturnType<typeof startWithClock>>;
  beforeAll(async () => {
    server = await startWithClock(file, { env });
  });

  test.each(["http", "sse", "ws"] as const)("gives the principal over %s", async (transport) => {
    const client = await connectOverNetwork(transport, server.origin, bearer("key-ada"));
    expect((await client.call("whoami")).structuredContent).toMatchObject({ id: "ada", scopes: ["read"] });
  });

  test.each([
    ["unknown", 401],
    ["impostor", 401],
    ["throws", 503],
    ["misshapen", 503],
  ])("keeps the token %j out of every route with %i", async (token, status) => {
    const headers = bearer(token);
    for (const [path, body] of [
      ["/mcp", rpc("ping")],
      ["/mcp", [rpc("ping")]],
      ["/messages", rpc("ping")],
      ["/sse"],
      ["/events"],
      ["/metrics"],
    ] as const) {
      const response = await exchange(server.origin + path, { headers, body });
      expect(response.status, path).toBe(status);
      expect(response.body).not.toContain("db.internal");
    }
    await expect(connectWebSocket(server.origin, headers)).rejects.toThrow(String(status));
  });

  test("that keeps throwing is reported once in ten seconds", async () => {
    const began = Date.now();
    const own = await startHttp(file, { env });
    await Promise.all(Array.from({ length: 30 }, () => callTool(own.url, "throws")));
    await own.stop();
    const reports = own.stderr.match(/authentication failed: Error: The directory/g);
    expect(reports?.length).toBeLessThanOrEqual(1 + (Date.now() - began) / 10_000);
  });

  test("does not get a token into the log by quoting it in an error", async () => {
    const own = await startHttp(file, { env });
    expect((await callTool(own.url, "quoted+s3cret/1")).status).toBe(503);
    await own.waitForStderr(/key=\*\*\* failed.*token: '\*\*\*'/s);
    expect(own.stderr).not.toContain("s3cret");
    expect((await callTool(own.url, "key-ada")).status).toBe(200);
  });

  test("is asked again about open streams, which end when it says no or its exp claim passes", async () => {
    await (await watchEvents(server.origin, bearer("key-brief"))).ended;
    const kept = await connectWebSocket(server.origin, bearer("key-ada"));
    const { socket } = await connectWebSocket(server.origin, bearer("key-bob"));
    const { ended } = await watchEvents(server.origin, bearer("key-bob"));
    const closed = once(socket, "close");
    await kept.call("revoke", { token: "key-bob" });
    expect((await callTool(server.url, "key-bob")).status).toBe(401);
    await server.advance(15);
    await Promise.all([closed, ended]);
    await server.advance(15);
    expect(await kept.result("ping")).toEqual({});
  });

  test("decides after the JWT is verified, where there are both", async () => {
    const issuer = await startIssuer();
    const { url } = await startHttp(file, { args: issuer.flags(), env });
    expect((await callTool(url, "key-ada")).status).toBe(401);
    expect((await callTool(url, await issuer.token({ aud: "other" }))).status).toBe(401);
    expect((await callTool(url, await issuer.token({ sub: "banned" }))).status).toBe(401);
    const { json } = await callTool(url, await issuer.token({ scope: "read" }));
    expect(json.result.structuredContent).toMatchObject({ id: "user:ada", scopes: ["read", "member"] });
  });
});

test("/metrics counts the calls that wait for a worker", async () => {
  const { origin, url } = await startHttp(file, { env, args: ["--workers", "1"] });
  const gate = join(scratchFolder(), "gate");
  const gauges = async () => {
    const { body } = await exchange(`${origin}/metrics`, { headers: bearer("key-ada") });
    return body.match(/(?<=^nbmcp_)(calls_in_flight|queue_depth) \d+$/gm);
  };
  const calls = [1, 2, 3].map(() => callTool(url, "key-ada", "hog", { gate }));
  await expect.poll(gauges).toEqual(["calls_in_flight 3", "queue_depth 2"]);
  writeFileSync(gate, "");
  await Promise.all(calls);
  expect(await gauges()).toEqual(["calls_in_flight 0", "queue_depth 0"]);
});
