import { execFile } from "node:child_process";
import { getEventListeners } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connect, type TestClient } from "../../runtime/test/index.ts";
import { ROOT, writeProject } from "../support/build.ts";

const SOURCE = `
import { writeFileSync } from "node:fs";
import type { Context } from "nbmcp";

const aborted: string[] = [];

/** @tool @task required */
export async function task(label: string, { confirm, signal }: Context): Promise<void> {
  signal.addEventListener("abort", () => aborted.push(label));
  if (await confirm("Go on for ever?")) await new Promise(() => {});
}

/** @tool */
export async function ask(label: string, { confirm, signal }: Context): Promise<void> {
  signal.addEventListener("abort", () => aborted.push(label));
  await confirm("Well?");
}

/** The file appears once the request has had its reply. */
function askAndMark(file: string, context: Context): Promise<void> {
  setTimeout(() => writeFileSync(file, ""), 50);
  return ask(file, context);
}

/** @tool */
export const marking_call = (file: string, context: Context) => askAndMark(file, context);

/** @tool @task required */
export const marking_task = (file: string, context: Context) => askAndMark(file, context);

/** @tool */
export function was_aborted(label: string): string { return String(aborted.includes(label)); }
`;

const folder = writeProject({ "tools.ts": SOURCE });
let client: TestClient;
beforeAll(async () => {
  client = await connect(join(folder, "tools.ts"));
});
afterAll(() => client.close());

const wasAborted = async (label: string) => (await client.callTool("was_aborted", { label })).text;

test("a signal cancels the task that a call became", async () => {
  const controller = new AbortController();
  const answers = () => {
    setImmediate(() => controller.abort(new Error("Enough.")));
    return true;
  };
  const call = client.callTool("task", { label: "signalled" }, { answers, signal: controller.signal });
  await expect(call).rejects.toThrow("Enough.");
  expect(await wasAborted("signalled")).toBe("true");
});

test("a task whose question has no answer is cancelled", async () => {
  await expect(client.callTool("task", { label: "unanswered" }, { answers: [] })).rejects.toThrow("no answer");
  expect(await wasAborted("unanswered")).toBe("true");
});

test("a signal cancels a call that waits for the test's answer", async () => {
  const controller = new AbortController();
  const answers = () => new Promise<boolean>(() => controller.abort(new Error("Enough.")));
  const call = client.callTool("ask", { label: "waiting" }, { answers, signal: controller.signal });
  await expect(call).rejects.toThrow("Enough.");
  expect(await wasAborted("waiting")).toBe("true");
});

test("a signal cancels a call whose answer is ready but not sent", async () => {
  const controller = new AbortController();
  const answers = () => {
    controller.abort(new Error("Enough."));
    return true;
  };
  const call = client.callTool("ask", { label: "ready" }, { answers, signal: controller.signal });
  await expect(call).rejects.toThrow("Enough.");
  expect(await wasAborted("ready")).toBe("true");
});

test("a call whose question has no answer is cancelled", async () => {
  await expect(client.callTool("ask", { label: "no answer" }, { answers: [] })).rejects.toThrow("no answer");
  expect(await wasAborted("no answer")).toBe("true");
});

test.each(["marking_call", "marking_task"])("a signal cancels %s while its reply is on the way", async (name) => {
  const file = join(folder, name);
  const controller = new AbortController();
  const _meta = {
    "io.modelcontextprotocol/clientCapabilities": {
      elicitation: {},
      extensions: { "io.modelcontextprotocol/tasks": {} },
    },
  };
  const call = client.request("tools/call", { name, arguments: { file }, _meta }, { signal: controller.signal });
  // Blocks this thread, so that the reply stays unread.
  const nobody = new Int32Array(new SharedArrayBuffer(4));
  for (let turn = 0; turn < 2000 && !existsSync(file); turn++) Atomics.wait(nobody, 0, 0, 10);
  controller.abort(new Error("Enough."));
  await expect(call).rejects.toThrow("Enough.");
  await expect.poll(() => wasAborted(file)).toBe("true");
});

test("a call that waits for its answer keeps the process alive until its signal", async () => {
  const script = `
    import { connect } from ${JSON.stringify(pathToFileURL(join(ROOT, "dist/runtime/test/index.js")))};
    const client = await connect(${JSON.stringify(join(folder, "tools.ts"))});
    const controller = new AbortController();
    const answers = () => new Promise(() => setTimeout(() => controller.abort("Enough."), 100).unref());
    await client.callTool("ask", { label: "" }, { answers, signal: controller.signal }).catch(console.log);`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", script]);
  expect(stdout).toBe("Enough.\n");
});

test("a call that has ended leaves no listener on its signal", async () => {
  const { signal } = new AbortController();
  await client.callTool("task", { label: "short" }, { answers: [false], signal });
  expect(getEventListeners(signal, "abort")).toEqual([]);
});
