import type { Principal } from "../api/context.ts";
import type { Authenticate } from "../api/hooks.ts";
import { Fault, refusal } from "../protocol/faults.ts";
import { OWNER_ID } from "../protocol/scopes.ts";
import type { Host } from "../transports/host.ts";
import type { Grant } from "../transports/http/http.ts";
import type { Authenticator } from "../transports/http/site.ts";
import { expiryOf, grantFor } from "./grant.ts";

/** Anyone can make a failing hook fail again, so its errors are printed no more often than this. */
const REPORT_EVERY_MS = 10_000;

/** The part for tokens that others issue: a JWT, what the hook knows, or a JWT that the hook then decides on. */
export function issuedTokens({ server, site }: Host): void {
  const hook = server.handlers.authenticate;
  const verify = hook ? withHook(hook, site.verifyJwt) : site.verifyJwt;
  if (verify === undefined) return;

  let quietUntil = 0;
  const refuse = (error: unknown): never => {
    if (error instanceof Fault) throw error;
    if (Date.now() > quietUntil) {
      quietUntil = Date.now() + REPORT_EVERY_MS;
      server.report("authentication failed", error);
    }
    throw refusal(503, "The server cannot check tokens just now.");
  };
  site.verifyToken = (token) => {
    // Only a remembered JWT is answered at once, and that cannot fail.
    const grant = verify(token);
    return grant instanceof Promise ? grant.then(unlessOwner, refuse) : unlessOwner(grant);
  };
}

/** An id from a token must not lead to the owner's sessions, tasks and events. */
function unlessOwner(grant: Grant | undefined): Grant | undefined {
  return grant?.principal.id === OWNER_ID ? undefined : grant;
}

function withHook(hook: Authenticate, verifyJwt: Authenticator | undefined): Authenticator {
  const verify: Authenticator = async (token) => {
    const jwt = (await verifyJwt?.(token))?.principal;
    if (verifyJwt && !jwt) return undefined;
    const principal = await hook(token, jwt);
    if (!principal) return undefined;
    if (!isPrincipal(principal))
      throw new Error("@authenticate must return undefined, or { id: string, scopes: string[] }.");
    // A copy, so that scopes which the hook later takes out of its own list show as a difference.
    const granted = { ...principal, id: principal.id, scopes: [...principal.scopes] };
    return grantFor(granted, Math.min(expiryOf(jwt), expiryOf(principal)), token, verify);
  };
  return verify;
}

/** Scopes given as one string would match by substring, so the form is checked. */
function isPrincipal({ id, scopes }: Principal): boolean {
  return typeof id === "string" && id !== "" && Array.isArray(scopes);
}
