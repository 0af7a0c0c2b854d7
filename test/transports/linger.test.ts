import { once } from "node:events";
import { connect } from "node:net";
import { beforeAll, expect, test } from "vitest";
import { buildSource } from "../support/build.ts";
import { exchange, rpc } from "../support/http.ts";
import { startHttp } from "../support/process.ts";

// Once the server is told to stop, each of its pauses lasts until the test sends SIGUSR2.
const SOURCE = `
const { setTimeout: after } = globalThis;
let pauses = 0;
function pause(action: () => void) {
  process.once("SIGUSR2", action);
  console.error("pause " + ++pauses);
}
process.on("SIGTERM", () => {
  globalThis.setTimeout = ((action: () => void, ms: number) => (ms >= 100 ? pause(action) : after(action, ms))) as any;
});
/** @tool */
export function nothing(): void {}
`;

let file: string;
beforeAll(async () => {
  file = await buildSource(SOURCE);
});

test("a server with no call to finish still gives a 503 to a connection made just after the signal", async () => {
  const server = await startHttp(file);
  server.child.kill("SIGTERM");
  await server.waitForStderr(/pause 1/);
  expect(await exchange(server.url, { body: rpc("ping") })).toMatchObject({
    status: 503,
    json: { id: 1, error: { message: expect.stringContaining("did not run") } },
  });
});

test("with its port closed, it still gives a 503 on a connection that was idle, and then exits", async () => {
  const server = await startHttp(file);
  const socket = connect(Number(new URL(server.origin).port), "127.0.0.1").setEncoding("utf8");
  const askHealth = async () => {
    socket.write("GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n");
    return (await once(socket, "data"))[0];
  };
  expect(await askHealth()).toMatch(/^HTTP\/1.1 200/);
  server.child.kill("SIGTERM");
  await server.waitForStderr(/pause 1/);
  server.child.kill("SIGUSR2");
  await server.waitForStderr(/pause 2/);
  expect(await askHealth()).toMatch(/^HTTP\/1.1 503/);
  socket.destroy();
  expect(await server.exited).toBe(0);
});
