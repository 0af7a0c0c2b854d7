// Time limits of over a second, whose timers are set only once a call has waited for a moment.

import { beforeAll, expect, test } from "vitest";
import { buildSource } from "../support/build.ts";
import { connectStdio } from "../support/transports.ts";
import { MODERN, type WireClient } from "../support/wire-client.ts";
import { start, textOf, WITH_TASKS } from "../tasks/support.ts";

const SOURCE = `
  import type { Context } from "nbmcp";
  /** @tool */
  export function hang() { return new Promise<string>(() => {}); }
  /** @tool @task required @timeout 1200ms */
  export function hanging_task() { return hang(); }
  /** @tool @timeout 1200ms */
  export async function until_deadline({ limits }: Context) {
    const first = limits.deadline;
    for (const end = Date.now() + 5; Date.now() < end; ) await undefined;
    if (limits.deadline !== first) return "moved";
    return hang();
  }
  /** @tool @task required deferred @timeout 1h */
  export async function extended(ctx: Context) {
    const { signal, limits } = ctx;
    await new Promise((resolve) => setTimeout(resolve, 50));
    const before = limits.deadline;
    await ctx.startTask();
    return \`\${ctx.signal === signal} \${ctx.limits.deadline > before}\`;
  }
`;

let client: WireClient;
beforeAll(async () => {
  client = await connectStdio(await buildSource(SOURCE), { args: ["--timeout", "1100ms"] }).greet(MODERN, WITH_TASKS);
});

test.concurrent("each waiting call times out, whenever it began, and none early", async () => {
  const began = performance.now();
  const calls = [client.text("hang"), client.text("hang")];
  await client.result("tools/list");
  calls.push(client.text("hang"));
  await Promise.race(calls);
  expect(performance.now() - began).toBeGreaterThan(1090);
  for (const text of await Promise.all(calls)) expect(text).toContain("timed out after 1.1 s");
});

test.concurrent("so does a task, which is counted before it runs", async () => {
  expect(await textOf(client, await start(client, "hanging_task"))).toContain("timed out after 1.2 s");
});

test.concurrent("a deadline that has been read stays, though the function never lets a timer run", async () => {
  expect(await client.text("until_deadline")).toContain("timed out after 1.2 s");
});

test.concurrent("a call that becomes a task keeps its signal, and its deadline moves", async () => {
  expect(await textOf(client, await start(client, "extended"))).toBe("true true");
});
