import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { buildSource } from "../support/build.ts";
import { rpc } from "../support/http.ts";
import { runToExit } from "../support/process.ts";
import { connectStdio } from "../support/transports.ts";

const SOURCE = `
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { writeSync } from "node:fs";
import { exit, stdout } from "node:process";

console.log("at import");

/** @tool */
export function echo(text: string): string { return text; }

/** @tool */
export function noisy(): string {
  console.log("console");
  process.stdout.write("stream\\n");
  stdout.write("imported\\n");
  writeSync(1, "descriptor\\n");
  return "quiet";
}

const child = (label: string) => ["-e", \`console.log("\${label} read", require("fs").readFileSync(0).length)\`];

/** @tool */
export async function programs(): Promise<string> {
  spawnSync(process.execPath, child("spawnSync"), { stdio: "inherit" });
  execFileSync(process.execPath, child("execFileSync"), { stdio: [0, 1, 2] });
  await new Promise((resolve) => spawn(process.execPath, child("spawn"), { stdio: [process.stdin, "inherit", "inherit"] }).on("exit", resolve));
  return String(execFileSync(process.execPath, child("piped")));
}

/** @tool */
export function stray(): string {
  Promise.reject(new Error("stray rejection"));
  setTimeout(() => { throw new Error("timer throw"); });
  return "left";
}

const nap = () => new Promise((resolve) => setTimeout(resolve));
async function helper() { await nap(); exit(3); }

/** @tool */
export function leave(how: string): Promise<void> {
  if (how === "sync") process.exit(3);
  if (how === "helper") return helper();
  if (how === "without a stack") {
    Object.defineProperty(Error, "prepareStackTrace", { value: (error: Error) => String(error) });
    Object.defineProperty(Error, "stackTraceLimit", { value: 0, writable: false });
    return helper();
  }
  const never = new Promise<void>(() => {});
  if (how === "race") return Promise.race([helper(), never]);
  process.on("SIGHUP", async () => { await nap(); process.exit(4); });
  console.error("handler is set");
  return never;
}

/** @tool */
export async function leave_soon() { setImmediate(exit, 5); return "bye"; }

/** @tool */
export async function* leave_midway(how: string) { yield how; await helper(); }
`;

let file: string;
beforeAll(async () => {
  file = await buildSource(SOURCE);
});

const echo = (id: number, text: string) => JSON.stringify(rpc("tools/call", { name: "echo", arguments: { text } }, id));
const repliesOf = (stdout: string) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("stdout carries only the protocol", () => {
  test("whatever user code prints goes to stderr", async () => {
    const input = JSON.stringify(rpc("tools/call", { name: "noisy" }));
    const { code, stdout, stderr } = await runToExit(file, { input });
    expect([code, repliesOf(stdout).length]).toEqual([0, 1]);
    expect(stderr).toBe("at import\nconsole\nstream\nimported\ndescriptor\n");
  });

  test("a program that inherits its stdio neither reads nor writes the protocol", async () => {
    const client = connectStdio(file);
    const programs = client.text("programs");
    await client.server.waitForStderr(/spawnSync read/);
    expect(await client.text("echo", { text: "not stolen" })).toBe("not stolen");
    expect(await programs).toBe("piped read 0\n");
    expect(client.server.stderr).toBe("at import\nspawnSync read 0\nexecFileSync read 0\nspawn read 0\n");
  });
});

describe("lines", () => {
  test("may have a BOM, CRLF, blank lines between them and no newline at the end", async () => {
    const input = `\ufeff${echo(1, "a")}\r\n\r\n\n  \n\ufeff\n\ufeff${echo(2, "b")}\n  ${echo(3, "c")}`;
    const { stdout } = await runToExit(file, { input });
    expect(repliesOf(stdout).map(({ result }) => result.content[0].text)).toEqual(["a", "b", "c"]);
  });

  test("may be split inside a character", async () => {
    const client = connectStdio(file);
    await client.result("ping");
    const reply = client.next();
    for (const byte of Buffer.from(`${echo(9, "é日😀")}\n`)) {
      client.server.child.stdin.write(Buffer.of(byte));
      if (byte > 127) await sleep(2);
    }
    expect((await reply).result.content[0].text).toBe("é日😀");
  });

  test("up to 16 MiB are served, and longer ones refused by their id, wherever it stands", async () => {
    const limit = 16 * 1024 * 1024;
    const client = connectStdio(file);
    const ping = (length: number) =>
      `{"jsonrpc":"2.0","method":"ping","params":{"id":0,"pad":"${"x".repeat(length)}"},"id":"last"}`;
    const overhead = ping(0).length;
    expect(await client.sendText(ping(limit - overhead))).toEqual({ jsonrpc: "2.0", id: "last", result: {} });
    expect(await client.sendText(ping(limit - overhead + 1))).toMatchObject({ id: "last", error: { code: -32600 } });
    expect(await client.text("echo", { text: "next" })).toBe("next");
  });

  test.each([
    ['{"id":5,"params":"', 5],
    ['{"params":"', null],
  ])("over the limit are refused before they end: %s", async (start, id) => {
    const client = connectStdio(file, { args: ["--max-message", "1KiB"] });
    const refusal = client.next();
    client.server.child.stdin.write(start + "x".repeat(2000));
    expect([(await refusal).id, (await refusal).error.message]).toEqual([id, expect.stringContaining("1024 bytes")]);
    client.link.send(`${"x".repeat(5000)}"}`);
    expect(await client.text("echo", { text: "next" })).toBe("next");
    expect(client.received).toHaveLength(2);
  });
});

describe("the process", () => {
  test("logs a stray rejection and a throw from a timer, and goes on", async () => {
    const client = connectStdio(file);
    await client.call("stray");
    await client.server.waitForStderr(/unhandled rejection: Error: stray rejection\n +at .*tools\.ts:\d+/);
    await client.server.waitForStderr(/uncaught exception: Error: timer throw/);
    expect(await client.text("echo", { text: "next" })).toBe("next");
  });

  test.each(["sync", "helper", "race", "generator"])("outlives process.exit in a call: %s", async (how) => {
    const client = connectStdio(file);
    const { isError, content } = await client.call(how === "generator" ? "leave_midway" : "leave", { how });
    expect([isError, content[0].text]).toEqual([true, expect.stringMatching(/process.exit\(3\).*effects may stand/)]);
    await client.server.waitForStderr(/exit was refused.*\n.*\n +at .*tools\.ts:\d+/);
    expect(await client.text("echo", { text: "next" })).toBe("next");
  });

  test("outlives process.exit in a call that has changed how stacks are written", async () => {
    const client = connectStdio(file);
    expect(await client.text("leave", { how: "without a stack" })).toMatch(/process.exit\(3\).*effects may stand/);
    expect(await client.text("echo", { text: "next" })).toBe("next");
  });

  test("sends a reply that is ready before a callback exits", async () => {
    const client = connectStdio(file);
    expect([await client.text("leave_soon"), await client.server.exited]).toEqual(["bye", 5]);
  });

  test("exits when a signal handler says so, even during a call", async () => {
    const client = connectStdio(file);
    client.begin("tools/call", { name: "leave", arguments: { how: "signal" } });
    await client.server.waitForStderr(/handler is set/);
    expect(await client.server.stop("SIGHUP")).toBe(4);
  });
});
