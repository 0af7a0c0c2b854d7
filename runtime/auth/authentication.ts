import type { Principal } from "../api/context.ts";
import type { Authenticate } from "../api/hooks.ts";
import { refusal } from "../protocol/faults.ts";
import { OWNER_ID } from "../protocol/scopes.ts";
import type { Host } from "../transports/host.ts";
import type { Grant } from "../transports/http/http.ts";
import type { Authenticator } from "../transports/http/site.ts";
import { watchExpiry } from "./expiry.ts";

/** How often the hook is asked again about the token of an open stream. */
const RECHECK_MS = 15_000;

/** Joins the ways in that are set up: the static token, or else a JWT, the hook, or a JWT and then the hook. */
export function installAuthentication({ server, settings, site }: Host): void {
  const { token: secret } = settings;
  const { verifyJwt } = site;
  const hook = server.handlers.authenticate;
  const verify = hook === undefined ? verifyJwt : withHook(hook, verifyJwt);
  if (secret === undefined && verify === undefined) return;
  const ownerGrant: Grant = { principal: server.owner, watch: () => () => {} };

  const refuse = (error: unknown): never => {
    server.report("authentication failed", error);
    throw refusal(503, "The server cannot check tokens just now.");
  };
  site.authenticate = (token) => {
    if (secret !== undefined && isSameSecret(token, secret)) return ownerGrant;
    try {
      const grant = verify?.(token);
      return grant instanceof Promise ? grant.then(unlessOwner, refuse) : unlessOwner(grant);
    } catch (error) {
      return refuse(error);
    }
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
  return async (token) => {
    const jwt = await verifyJwt?.(token);
    if (verifyJwt !== undefined && jwt === undefined) return undefined;
    const principal = await hook(token);
    if (!principal) return undefined;
    if (!isPrincipal(principal))
      throw new Error("@authenticate must return undefined, or { id: string, scopes: string[] }.");
    const watch = (onEnd: () => void): (() => void) => {
      const recheck = async (): Promise<void> => {
        const now = await hook(token);
        if (now?.id !== principal.id || !principal.scopes.every((scope) => now.scopes.includes(scope))) onEnd();
      };
      const timer = setInterval(() => recheck().catch(onEnd), RECHECK_MS);
      const watches = [jwt?.watch(onEnd), watchExpiry(principal, onEnd), () => clearInterval(timer)];
      return () => {
        for (const unwatch of watches) unwatch?.();
      };
    };
    return { principal, watch };
  };
}

/** Scopes given as one string would match by substring, so the form is checked. */
function isPrincipal({ id, scopes }: Principal): boolean {
  return typeof id === "string" && id !== "" && Array.isArray(scopes);
}
