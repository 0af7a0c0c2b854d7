import { getEventListeners } from "node:events";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connect, type TestClient } from "../../runtime/test/index.ts";
import { writeProject } from "../support/build.ts";

const SOURCE = `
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

/** @tool */
export function was_aborted(label: string): string { return String(aborted.includes(label)); }
`;

let client: TestClient;
beforeAll(async () => {
  client = await connect(join(writeProject({ "tools.ts": SOURCE }), "tools.ts"));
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

test("a call that has ended leaves no listener on its signal", async () => {
  const { signal } = new AbortController();
  await client.callTool("task", { label: "short" }, { answers: [false], signal });
  expect(getEventListeners(signal, "abort")).toEqual([]);
});
