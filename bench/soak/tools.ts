// Each tool gives back the token that it was sent, so that a reply shows whose it is.

import { getHeapCodeStatistics } from "node:v8";
import { type Context, ToolError } from "nbmcp";

const { gc: collectGarbage } = globalThis as unknown as { gc(): void };

type Action = "echo" | "throw" | "ask" | "wait" | "block" | "exit";

/** @tool */
export function io(action: Action, token: string, context: Context) {
  return act(action, token, context);
}

/**
 * @tool
 * @concurrency cpu
 */
export function cpu(action: Action, token: string, context: Context) {
  return act(action, token, context);
}

/**
 * @tool process
 * @concurrency process
 */
export function inProcess(action: Action, token: string, context: Context) {
  return act(action, token, context);
}

async function act(action: Action, token: string, { progress, signal, sample }: Context): Promise<string> {
  if (action === "echo") return token;
  if (action === "throw") throw new ToolError(token);
  if (action === "ask") return (await sample(token)).text;
  if (action === "exit") process.exit(Number(token) % 100);
  progress(1);
  if (action === "block") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  if (action === "wait" && !signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
  return token;
}

/** @tool */
export async function memory() {
  // Some objects are freed only by callbacks that run after a collection.
  for (let round = 0; round < 3; round++) {
    collectGarbage();
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  collectGarbage();
  const { heapUsed, rss } = process.memoryUsage();
  return { heapUsed, code: getHeapCodeStatistics().code_and_metadata_size, rss };
}
