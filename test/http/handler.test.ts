// A handler in this process, on node:http alone. test/embedded has it in the frameworks.

import { channel } from "node:diagnostics_channel";
import { once } from "node:events";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import ts from "typescript";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { buildSource, ROOT, scratchFolder } from "../support/build.ts";
import { exchange, rpc } from "../support/http.ts";

const SOURCE = `
import { inspect } from "node:util";
import type { Context } from "nbmcp";
const events: string[] = ((globalThis as any).handlerEvents = []);
/** @onStart */ export const start = ({ NAME = "plain" }: { NAME?: string }) => void events.push("start " + NAME);
/** @onStop */ export const stop = () => void events.push("stop");
/** @tool */ export const whoami = ({ principal }: Context) => principal?.id ?? "nobody";
/** @tool @scope admin */ export const purge = () => "purged";
/** @tool */ export const accents = () => "é".repeat(9000);
/** @tool */ export const printed = (ctx: Context) => ctx.request && inspect(ctx, { depth: 9 });
/** @route POST /hook @anonymous */ export const hook = () => new Response("stored");
/** @tool */
export async function slow() {
  events.push("began");
  await new Promise((resolve) => setTimeout(resolve, 50));
  return String(events.push("ended") > 0);
}`;

let file: string;
let createHandler: (options?: object) => Promise<any>;
beforeAll(async () => {
  file = await buildSource(SOURCE, { target: "handler", with: ["audit"] });
  ({ createHandler } = await import(pathToFileURL(file).href));
});

const events = (): string[] => (globalThis as any).handlerEvents;
const callOf = (name: string) => rpc("tools/call", { name });

async function create(options?: object) {
  const handler = await createHandler(options);
  onTestFinished(() => handler.close());
  return handler;
}

async function call(handler: any, name: string, options?: object, url = "http://localhost/any/path", headers = {}) {
  const response = await handler.fetch(
    new Request(url, { method: "POST", headers, body: JSON.stringify(callOf(name)) }),
    options,
  );
  const { result, error } = await response.json();
  return [response.status, result?.content[0].text ?? error.message];
}

test("takes the app's principal, with its scopes", async () => {
  const handler = await create({ allowHost: ["api.example.com"], env: { NBMCP_TOKEN: "secret" } });
  const as = (principal: unknown, name = "whoami") => call(handler, name, { principal }, "https://api.example.com/mcp");
  expect(await as({ id: "ada", scopes: [] })).toEqual([200, "ada"]);
  expect(await as({ id: "ada", scopes: ["admin"] }, "purge")).toEqual([200, "purged"]);
  expect((await as({ id: "ada", scopes: [] }, "purge"))[0]).toBe(403);
  expect((await as(undefined))[0]).toBe(401);
  expect((await as({ id: "nbmcp:owner", scopes: [] }))[0]).toBe(401);
});

test("with no way to authenticate serves only what is local, and says how to set one up", async () => {
  const handler = await create({ allowHost: "api.example.com" });
  const refused = [403, expect.stringMatching(/principal.*NBMCP_TOKEN.*allowAnonymous/)];
  expect(await call(handler, "whoami")).toEqual([200, "nobody"]);
  expect(await call(handler, "whoami", {}, "https://api.example.com/")).toEqual(refused);
  expect(await call(handler, "whoami", { address: "203.0.113.9" })).toEqual(refused);
  expect(await call(handler, "whoami", {}, undefined, { "X-Forwarded-For": "203.0.113.9" })).toEqual(refused);

  // What Node publishes when it accepts a connection. After this one, a Host header may come from anyone.
  channel("net.server.socket").publish({ socket: { remoteAddress: "::ffff:203.0.113.9" } });
  expect(await call(handler, "whoami")).toEqual(refused);
  expect(await call(handler, "whoami", { address: "::1" })).toEqual([200, "nobody"]);
  expect(await call(await create({ allowAnonymous: true }), "whoami", { address: "203.0.113.9" })).toEqual([
    200,
    "nobody",
  ]);
});

test("is closed by a token that the app sets only after it has created the handler", async () => {
  const handler = await create({ allowAnonymous: true });
  expect(await call(handler, "whoami")).toEqual([200, "nobody"]);
  vi.stubEnv("NBMCP_TOKEN", "late");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await call(handler, "whoami")).toEqual([503, expect.stringContaining("set up too late")]);
  expect((await call(await create(), "whoami"))[0]).toBe(401);
});

test("two live in one process, and leave it as it was", async () => {
  const state = () => [
    ...["SIGTERM", "SIGINT", "exit", "uncaughtException", "unhandledRejection"].map((name) =>
      process.listenerCount(name),
    ),
    ...[process.exit, process.stdout, process.stdout.write, console.log],
  ];
  const before = state();
  const audit = join(scratchFolder(), "audit.log");
  const first = await createHandler({ audit, env: { NAME: "first", NBMCP_TOKEN: "one" } });
  const second = await create({ env: { NAME: "second" } });
  expect(events().slice(-2)).toEqual(["start first", "start second"]);
  expect([(await call(first, "whoami"))[0], (await call(second, "whoami"))[0]]).toEqual([401, 200]);
  await first.close();
  expect(state()).toEqual(before);
  expect(await call(second, "whoami")).toEqual([200, "nobody"]);
  // The audit log is free for another.
  expect(readdirSync(dirname(audit))).toEqual(["audit.log"]);
  await create({ audit });
});

test("close() lets a running call finish and then runs @onStop, and later requests get 503", async () => {
  const handler = await createHandler();
  const server = createServer((request, response) => handler.node(request, response)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as any).port}/health`;
  const reply = exchange(url, { body: callOf("slow") });
  await expect.poll(events, { interval: 1 }).toContain("began");
  await handler.close();
  expect([events().slice(-2), (await reply).json.result.content[0].text]).toEqual([["ended", "stop"], "true"]);
  expect((await exchange(url, { body: callOf("whoami") })).status).toBe(503);
});

test("a long result survives a wrapper of the response that takes each string for UTF-8", async () => {
  const handler = await create();
  const server = createServer((request, response) => {
    const { write, writeHead } = response;
    Object.assign(response, {
      write: (data) => write.call(response, Buffer.from(data)),
      writeHead: (...given) => void writeHead.apply(response, given),
    });
    handler.node(request, response);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  const { json } = await exchange(`http://127.0.0.1:${(server.address() as any).port}/`, { body: callOf("accents") });
  expect(json.result.content[0].text).toBe("é".repeat(9000));
});

test("a Context that is printed shows its members, but not the request's credentials", async () => {
  const handler = await create();
  const principal = { id: "ada", scopes: [] };
  const [, text] = await call(handler, "printed", { principal }, undefined, { Cookie: "hunter2" });
  expect(text).toMatch(/principal: .*'ada'/);
  expect(text).not.toContain("hunter2");
});

test("no route runs after close(), when @onStop has closed what it needs", async () => {
  const handler = await createHandler({ basePath: "/" });
  const post = async () => (await handler.fetch(new Request("http://localhost/hook", { method: "POST" }))).status;
  expect(await post()).toBe(200);
  await handler.close();
  expect(await post()).toBe(503);
});

test.each([
  [{ allowHosts: ["a"] }, 'there is no option "allowHosts"; did you mean allowHost?'],
  [{ timeout: 30 }, 'timeout takes a duration with its unit, such as 500ms, 30s or 10m, not "30"'],
  [{ jwtIssuer: "https://a.example" }, "jwtIssuer needs a server built with --with jwt"],
  [{ basePath: "api" }, 'basePath takes a path such as "/api/mcp", not "api"'],
])("refuses the options %j", async (options, message) => {
  await expect(createHandler(options)).rejects.toThrow(`nbmcp: ${message}`);
});

test("comes with declarations that need only Node's types", () => {
  expect(existsSync(join(dirname(file), "handler.d.mts"))).toBe(true);
  const app = join(dirname(file), "app.mts");
  writeFileSync(
    app,
    `import { createServer } from "node:http";
    import { createHandler } from "./handler.mjs";
    const mcp = await createHandler({ allowHost: ["a"], maxMessage: "1MiB", audit: "log", rateLimit: 5 });
    createServer((request, response) => mcp.node(request, response, { principal: { id: "a", scopes: [] } }));
    export const response: Response = await mcp.fetch(new Request("http://a"));
    await createHandler({ redis: "redis://a" });`,
  );
  const options = { strict: true, module: ts.ModuleKind.NodeNext, lib: ["lib.es2023.d.ts"], types: ["node"] };
  const program = ts.createProgram([app], { ...options, typeRoots: [join(ROOT, "node_modules/@types")] });
  const problems = [app, join(dirname(file), "handler.d.mts")].flatMap((name) =>
    program.getSemanticDiagnostics(program.getSourceFile(name)),
  );
  expect(problems.map(({ messageText }) => messageText)).toEqual([expect.stringContaining("'redis' does not exist")]);
});
