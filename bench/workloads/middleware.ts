// A server with middleware, which runs around every call.

import type { Call, Next } from "nbmcp";

export { list_rows, weather_async } from "./tools.ts";

const counts = new Map<string, number>();

/** @middleware */
export async function count(call: Call, next: Next) {
  const result = await next();
  counts.set(call.name, (counts.get(call.name) ?? 0) + 1);
  return result;
}
