import { beforeAll, describe, expect, test } from "vitest";
import { buildSource } from "../support/build.ts";
import { exchange, rpc } from "../support/http.ts";
import { runToExit, startHttp } from "../support/process.ts";
import { connectHttp, connectOver, connectStdio, TRANSPORTS } from "../support/transports.ts";
import { MODERN } from "../support/wire-client.ts";

const SOURCE = `
import type { Context } from "nbmcp";

setInterval(() => {}, 1000);
if (process.env.AT_IMPORT === "exit") process.exit(5);
if (process.env.AT_IMPORT === "throw") throw new Error("broken at import");

/** Finishes when the test sends SIGUSR2. @tool */
export async function held(length = 4): Promise<string> {
  const released = new Promise((resolve) => process.once("SIGUSR2", resolve));
  console.error("held");
  await released;
  return "x".repeat(length);
}

/** @tool */
export async function nap(length: number): Promise<string> {
  await new Promise((resolve) => setTimeout(resolve, 20));
  return "x".repeat(length);
}

/** @tool */
export async function stuck({ signal }: Context): Promise<void> {
  console.error("stuck");
  await new Promise((resolve) => signal.addEventListener("abort", resolve));
  console.error("aborted");
}

/** @onStart */
export async function start(): Promise<void> {
  if (process.env.AT_START === "exit") process.exit(5);
}

/** @onStop */
export async function stop(): Promise<void> {
  if (process.env.AT_STOP === "hang") await new Promise(() => {});
  if (process.env.AT_STOP === "throw") throw new Error("broken at stop");
  console.error("stopped");
}
`;

let file: string;
beforeAll(async () => {
  file = await buildSource(SOURCE, { with: ["ws", "unix"] });
});

describe.each(TRANSPORTS)("on %s", (transport) => {
  test("SIGTERM refuses new calls, lets running ones finish, flushes and exits", async () => {
    const client = await connectOver(transport, file);
    const { server } = client;
    await client.greet(MODERN);
    const listening = client.begin("subscriptions/listen", { notifications: { toolsListChanged: true } });
    await client.find(({ method }) => method === "notifications/subscriptions/acknowledged");
    const held = client.text("held", { length: 3_000_000 });
    await server.waitForStderr(/held/);
    server.child.kill("SIGTERM");
    expect((await listening.reply).result._meta["io.modelcontextprotocol/subscriptionId"]).toBe(listening.id);
    expect((await client.request("tools/call", { name: "nap", arguments: { length: 1 } })).error.message).toMatch(
      /shutting down/,
    );
    server.child.kill("SIGUSR2");
    expect(await held).toHaveLength(3_000_000);
    expect(await server.exited).toBe(0);
    expect(server.stderr).toMatch(/stopped\n$/);
  });
});

test("a draining server says so at /health, and asks a proxy to retry", async () => {
  const server = await startHttp(file);
  const held = connectHttp(server.url).text("held");
  await server.waitForStderr(/held/);
  expect(await exchange(`${server.origin}/health`)).toMatchObject({ status: 200, body: "ok" });
  server.child.kill("SIGINT");
  await expect.poll(async () => (await exchange(`${server.origin}/health`)).status).toBe(503);
  expect(await exchange(server.url, { body: rpc("ping") })).toMatchObject({
    status: 503,
    headers: { "retry-after": "1", connection: "close" },
  });
  expect(await exchange(server.url, { body: [rpc("ping")] })).toMatchObject({ status: 503, json: [{ id: 1 }] });
  server.child.kill("SIGUSR2");
  expect([await held, await server.exited]).toEqual(["xxxx", 0]);
});

test("at the end of stdin every request received is answered, in spite of open timers", async () => {
  const call = (id: number) => JSON.stringify(rpc("tools/call", { name: "nap", arguments: { length: 2000 } }, id));
  const input = Array.from({ length: 3000 }, (_, id) => call(id)).join("\n");
  const { code, stdout, stderr } = await runToExit(file, { input });
  const replies = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([
    code,
    stderr,
    new Set(replies.filter(({ result }) => result && !result.isError).map(({ id }) => id)).size,
  ]).toEqual([0, "stopped\n", 3000]);
});

test("a call that outlasts the grace period is aborted and answered", async () => {
  const client = connectStdio(file, { args: ["--grace", "100ms"] });
  const stuck = client.call("stuck");
  await client.server.waitForStderr(/stuck/);
  client.close();
  expect(await stuck).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/shut down.*effects may stand/) }],
  });
  expect([await client.server.exited, client.server.stderr]).toEqual([0, "stuck\naborted\nstopped\n"]);
});

test("requests that wait on a full connection are refused after SIGTERM, each by its id", async () => {
  const client = connectStdio(file, { args: ["--grace", "100ms"] });
  const calls = (name: string, length: number) =>
    Array.from({ length }, (_, index) => rpc("tools/call", { name }, `${name} ${index}`));
  for (const call of calls("stuck", 1024)) client.send(call);
  client.link.send(JSON.stringify(calls("held", 2)));
  const waiting = client.begin("tools/call", { name: "held" });
  // A cancellation skips the line, so its answer shows that all before it was read.
  const last = client.begin("ping");
  client.send({ method: "$/cancelRequest", params: { id: last.id } });
  await last.reply;
  client.server.child.kill("SIGTERM");
  const refusals = [...(await client.find(Array.isArray)), await waiting.reply];
  expect(refusals.map(({ id, error }) => [id, error.code])).toEqual(
    ["held 0", "held 1", waiting.id].map((id) => [id, -31503]),
  );
  expect(client.server.stderr).not.toContain("held");
});

test.each(["AT_IMPORT", "AT_START"])("process.exit outside a call is obeyed: %s", async (name) => {
  expect((await runToExit(file, { env: { [name]: "exit" } })).code).toBe(5);
});

test("a second SIGINT does not wait", async () => {
  const client = connectStdio(file, { args: ["--grace", "5m"] });
  client.begin("tools/call", { name: "stuck" });
  await client.server.waitForStderr(/stuck/);
  client.server.child.kill("SIGINT");
  await expect.poll(async () => (await client.request("ping")).error).toBeDefined();
  expect(await client.server.stop("SIGINT")).toBe(130);
});

test.each([
  [{ AT_STOP: "hang" }, /did not finish/],
  [{ AT_STOP: "throw" }, /@onStop failed: Error: broken at stop/],
  [{ AT_IMPORT: "throw" }, /could not start: Error: broken at import\n +at .*tools\.ts:6/],
])("%j gives exit code 1", async (env, message) => {
  expect(await runToExit(file, { env, args: ["--grace", "100ms"] })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(message),
  });
});
