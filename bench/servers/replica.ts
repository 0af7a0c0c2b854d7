// The plain workloads, and a tool for each kind of request that goes through Redis.

import type { Context } from "nbmcp";

export * from "./tools.ts";

/**
 * Double a number, as a task.
 * @tool
 * @task required
 */
export function double(value: number) {
  return { value: value * 2 };
}

/**
 * Ask one question.
 * @tool
 */
export async function ask(context: Context) {
  return { isConfirmed: await context.confirm("Go on?") };
}

/**
 * Announce a change.
 * @tool
 */
export function touch(context: Context) {
  context.resourceUpdated("note://today");
}

/**
 * A resource to subscribe to.
 * @resource note://today
 */
export const today = "Nothing planned.";
