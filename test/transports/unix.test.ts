import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildFixture, newLabel, untilTraced } from "../protocol/fixture.ts";
import { scratchFolder } from "../support/build.ts";
import { runToExit, ServerProcess } from "../support/process.ts";
import { connectUnix, startUnix } from "../support/transports.ts";

let file: string;
let server: Awaited<ReturnType<typeof startUnix>>;
beforeAll(async () => {
  file = await buildFixture();
  server = await startUnix(file, { args: ["--read-timeout", "200ms"] });
});

test("only its owner can open the socket", () => {
  expect(statSync(server.path).mode & 0o777).toBe(0o600);
});

test("a live socket, and a file of another kind, are left alone", async () => {
  expect(await runToExit(file, { args: ["--unix", server.path] })).toMatchObject({
    code: 1,
    stderr: `nbmcp: cannot listen on ${server.path}: it is in use\n`,
  });
  expect(await (await connectUnix(server.path)).result("ping")).toEqual({});
  const path = join(scratchFolder(), "notes.txt");
  writeFileSync(path, "mine");
  expect((await runToExit(file, { args: ["--unix", path] })).stderr).toMatch(/not a socket is there\n$/);
  expect(readFileSync(path, "utf8")).toBe("mine");
});

test("a stale socket is replaced, and a clean exit leaves none", async () => {
  const killed = await startUnix(file);
  await killed.stop("SIGKILL");
  expect(existsSync(killed.path)).toBe(true);
  const next = new ServerProcess(file, { args: ["--unix", killed.path] });
  await next.waitForStderr(/listening/);
  expect(await (await connectUnix(killed.path)).result("ping")).toEqual({});
  expect([await next.stop(), existsSync(killed.path)]).toEqual([0, false]);
});

test("a client that stops sending still gets its replies", async () => {
  const client = await connectUnix(server.path);
  const reply = client.text("sleep", { ms: 400 });
  client.socket.end();
  expect(await reply).toBe("awake");
});

test("a client that is gone has its calls cancelled, and no other's", async () => {
  const [leaving, staying] = [await connectUnix(server.path), await connectUnix(server.path)];
  const [gone, kept] = [newLabel(), newLabel()];
  leaving.begin("tools/call", { name: "hang", arguments: { label: gone } });
  const { id } = staying.begin("tools/call", { name: "hang", arguments: { label: kept } });
  await untilTraced(staying, gone, "began");
  await leaving.cancel(id);
  leaving.begin("tools/call", { name: "hang", arguments: { label: `${gone}b` } });
  await untilTraced(staying, `${gone}b`, "began");
  leaving.close();
  await untilTraced(staying, `${gone}b`, "AbortError");
  expect(await staying.text("traced", { label: kept })).toBe('{"result":["began"]}');
});

test("a line that comes too slowly ends the connection", async () => {
  const client = await connectUnix(server.path);
  const refusal = client.next();
  client.socket.write('{"jsonrpc":');
  expect((await refusal).error.message).toMatch(/read timeout/);
});
