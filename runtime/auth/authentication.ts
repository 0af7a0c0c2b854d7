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

/** Joins the ways in that are set up: the static token, or else a JWT, the hook, or a JWT and then the hook. */
export function installAuthentication({ server, settings, site }: Host): void {
  const { token: secret } = settings;
  const { verifyJwt } = site;
  const hook = server.handlers.authenticate;
  const verify = hook ? withHook(hook, verifyJwt) : verifyJwt;
  if (secret === undefined && !verify) return;
  const ownerGrant: Grant = { principal: server.owner, watch: () => () => {} };

  let quietUntil = 0;
  const refuse = (error: unknown): never => {
    if (error instanceof Fault) throw error;
    if (Date.now() > quietUntil) {
      quietUntil = Date.now() + REPORT_EVERY_MS;
      server.report("authentication failed", error);
    }
    throw refusal(503, "The server cannot check tokens just now.");
  };
  site.authenticate = (token) => {
    if (secret !== undefined && isSameSecret(token, secret)) return ownerGrant;
    // Only a remembered JWT is answered at once, and that cannot fail.
    const grant = verify?.(token);
    return grant instanceof Promise ? grant.then(unlessOwner, refuse) : unlessOwner(grant);
  };
}

/** Takes a time that depends on the length of `given` alone. */
function isSameSecret(given: string, secret: string): boolean {
  let difference = given.length ^ secret.length;
  for (let index = 0; index < given.length; index++) {
    difference |= given.charCodeAt(index) ^ secret.charCodeAt(index % secret.length);
  }
  return difference === 0;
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
