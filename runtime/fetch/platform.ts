// What the second and third parameters of `fetch` hold differs: bindings on workerd, the server on Bun, the
// connection on Deno.

import type { JsonRecord } from "../execute/call.ts";

export interface Platform {
  requestIP?(request: Request): { address: string } | null;
  timeout?(request: Request, seconds: number): void;
  remoteAddr?: { hostname?: string };
}

export interface Lifetime {
  waitUntil?(work: Promise<unknown>): void;
}

interface Runtimes {
  Bun?: { env: JsonRecord };
  Deno?: { env: { toObject(): JsonRecord } };
}

export function environmentOf(platform: Platform | undefined): JsonRecord {
  const { Bun, Deno } = globalThis as Runtimes;
  return { ...Bun?.env, ...Deno?.env.toObject(), ...platform };
}

/** Bun drops a connection that is silent for ten seconds, which is less than a call or a heartbeat may take. */
export function allowSilence(request: Request, platform: Platform | undefined, seconds: number): void {
  // On workerd this could be a variable of the user's.
  if (typeof platform?.timeout === "function") platform.timeout(request, seconds);
}

/** Bun and Deno listen on every interface, where the Host header proves nothing. */
export function clientAddress(request: Request, platform: Platform | undefined): string | undefined {
  const address = platform?.requestIP?.(request)?.address ?? platform?.remoteAddr?.hostname;
  return address?.replace(/^::ffff:/, "");
}
