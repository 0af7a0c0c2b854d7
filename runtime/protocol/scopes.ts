import type { Principal } from "../api/context.ts";
import { httpError, type RpcError } from "./errors.ts";

export const OWNER_ID = "nbmcp:owner";
export const EVENTS_SCOPE = "nbmcp:events";

/** The caller on stdio and the Unix socket, and the bearer of the static token. */
export function createOwner(scopes: string[]): Principal {
  return Object.freeze({ id: OWNER_ID, scopes: Object.freeze([...new Set([...scopes, EVENTS_SCOPE])]) });
}

export function holdsScopes(
  principal: Pick<Principal, "scopes"> | undefined,
  needed: readonly string[] | undefined,
): boolean {
  return needed === undefined || needed.every((scope) => principal?.scopes.includes(scope));
}

export function requireScopes(principal: Principal | undefined, needed: string[] | undefined): void {
  if (needed !== undefined && !holdsScopes(principal, needed)) throw insufficientScope(needed);
}

export function insufficientScope(needed: string[] | undefined): RpcError {
  const rpcError = httpError(403, `Insufficient scope: this needs ${needed?.join(" and ")}.`);
  rpcError.neededScopes = needed;
  return rpcError;
}
