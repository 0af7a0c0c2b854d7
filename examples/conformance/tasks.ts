// What the conformance suite's task scenarios call.

import { setTimeout as sleep } from "node:timers/promises";
import { type Context, ProtocolError, ToolError } from "nbmcp";

/**
 * Greets someone. Never a task.
 * @tool
 */
export function greet(name: string): string {
  return `Hello, ${name}!`;
}

/**
 * Takes its time, as a task if the client has tasks.
 * @tool
 * @task optional
 * @idempotent
 */
export async function slow_compute(
  /** @minimum 0 @maximum 60 */
  seconds: number,
  context: Context,
  label = "the computation",
): Promise<string> {
  await sleep(seconds * 1000, undefined, { signal: context.signal });
  return `Finished ${label} after ${seconds} s.`;
}

/**
 * A task whose tool fails, which makes it `completed` with an error result.
 * @tool
 * @task required
 */
export function failing_job(): string {
  throw new ToolError("The job failed, as it always does.");
}

/**
 * A task that ends `failed`, with a JSON-RPC error.
 * @tool
 * @task optional
 */
export function protocol_error_job(): string {
  throw new ProtocolError(-32603, "The job broke, as it always does.");
}

/**
 * A task that asks before it pretends to delete a file.
 * @tool
 * @task optional
 */
export async function confirm_delete(filename: string, context: Context): Promise<string> {
  return (await context.confirm(`Delete ${filename}?`)) ? `Deleted ${filename}.` : `Kept ${filename}.`;
}

/**
 * A task with two questions open at once.
 * @tool
 * @task optional
 */
export async function multi_input(context: Context): Promise<string> {
  const answers = await Promise.all(
    ["Who signs first?", "Who signs second?"].map((message) =>
      context.elicit<{ name: string; confirm: boolean }>(message),
    ),
  );
  return answers.map((answer) => (answer.action === "accept" ? answer.content.name : "nobody")).join(" and ");
}

/**
 * Asks for a name, and only then becomes a task.
 * @tool
 * @task required deferred
 */
export async function test_tool_with_task(context: Context): Promise<string> {
  const answer = await context.elicit<{ name: string }>("What is your name?", { key: "user_name" });
  if (answer.action !== "accept") return "Nobody to greet.";
  await context.startTask();
  return `Hello, ${answer.content.name}!`;
}
