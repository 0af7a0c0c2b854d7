import { type Context, ProtocolError, ToolError } from "nbmcp";

interface Parcel {
  /** Where to */
  to: { zip: string; floor?: number };
  tags?: string[];
  weights?: number[];
  express?: boolean;
  note?: string | null;
}

/**
 * Ship a parcel.
 *
 * More than a list should show.
 * @tool
 */
export function ship(parcel: Parcel, context: Context): Parcel {
  context.progress(1, 2, "packing");
  context.log.info("on its way");
  console.log("printed by the tool");
  return parcel;
}

/**
 * Ask everything.
 * @tool
 */
export async function interview(context: Context): Promise<string> {
  if (!(await context.confirm("Go on?"))) return "stopped";
  const form = await context.elicit<{ name: string; age: number; size: "s" | "m"; note?: string }>("Who are you?");
  const { text } = await context.sample("Say hello");
  const roots = await context.roots();
  return JSON.stringify([form, text, roots.length]);
}

/**
 * Ask from a task.
 * @tool
 * @task required
 */
export async function later(context: Context): Promise<string> {
  return String(await context.confirm("Now?"));
}

/**
 * Fail.
 * @tool
 */
export function fail(how: "tool" | "protocol" | "exit" | "wait" = "tool"): Promise<void> {
  if (how === "wait") return new Promise(() => {});
  if (how === "exit") return new Promise(() => setTimeout(() => process.exit(3)));
  throw how === "tool" ? new ToolError("It broke.") : new ProtocolError(4000, "Not so.");
}

/**
 * A setting.
 * @resource env://{name}
 */
export function setting(name: string): string | undefined {
  return process.env[name];
}

/**
 * Review code.
 * @prompt
 */
export const review = "Review {code}";
