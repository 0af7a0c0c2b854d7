import type { App } from "../../app/app.ts";
import { usageError } from "../../app/flags.ts";
import type { Plugin } from "../../app/plugin.ts";
import type { ServiceKey } from "../../app/services.ts";
import type { RequestSource } from "../../execute/http-request.ts";
import type { AuthenticateHook } from "../../execute/program.ts";
import { httpError, RpcError } from "../../protocol/errors.ts";
import { OWNER_ID } from "../../protocol/scopes.ts";
import type { Grant, HttpExchange } from "../../transports/http/exchange.ts";
import type { Authenticator } from "../../transports/http/router.ts";
import { ISSUED_TOKENS } from "./access.ts";
import { checkedPrincipal, expiryOf, grantFor, SIGN_IN_CLAIM, type Verified } from "./grant.ts";
import { findResource, publishResource, requireResource } from "./resource.ts";
import { RESOURCE_FLAGS } from "./token-flags.ts";
import { requireIdentifier } from "./urls.ts";

/** Anyone can make a failing hook fail again, so its errors are printed no more often than this. */
const REPORT_EVERY_MS = 10_000;

const CREDENTIAL_HEADER = /auth|cookie|key|token|secret|password/i;

type Verify = Authenticator["verify"];

/** Checks the tokens of one issuer. */
export interface TokenSource {
  /** Where clients sign in, if it is known. */
  issuer: string | undefined;
  verify(token: string, http: HttpExchange): Verified;
}

export const TOKEN_SOURCE: ServiceKey<TokenSource> = { name: "source of tokens" };

/** Tokens that are issued to callers: an issuer's, what the `@authenticate` hook knows, or both in turn. */
export const issuedTokens: Plugin = {
  name: "issuedTokens",
  flags: RESOURCE_FLAGS,
  provides: [ISSUED_TOKENS],
  uses: [TOKEN_SOURCE],
  setup(app) {
    const hook = app.handlers.authenticate;
    const source = app.find(TOKEN_SOURCE);
    const verify = hook ? withHook(hook, source) : (source?.verify as Verify | undefined);
    const isTokenOptional = hook?.isTokenOptional === true;
    app.provide(ISSUED_TOKENS, verify && { verify: failingClosed(app, verify), isTokenOptional });
    publish(app, source, verify !== undefined);
  },
};

function publish(app: App, source: TokenSource | undefined, checksTokens: boolean): void {
  const { issuer = source?.issuer, defaultScopes } = app.read(RESOURCE_FLAGS);
  const resource = findResource(app);
  if (resource) app.site.hostNames.push(new URL(resource.url).hostname);
  if (issuer === undefined) {
    if (defaultScopes.length > 0) throw usageError("--default-scopes needs --issuer or --jwt-issuer");
    return;
  }
  requireIdentifier("issuer", issuer);
  if (!checksTokens)
    throw usageError("--issuer checks no tokens: add --jwt-issuer, --introspection-url or an @authenticate function");
  publishResource(app, requireResource(app, "issuer"), issuer);
}

function failingClosed({ server }: App, verify: Verify): Verify {
  let quietUntil = 0;
  const refuse = (error: unknown, http: RequestSource): never => {
    if (error instanceof RpcError) throw error;
    if (Date.now() > quietUntil) {
      quietUntil = Date.now() + REPORT_EVERY_MS;
      server.report("authentication failed", error, credentialsOf(http));
    }
    throw httpError(503, "The server cannot check tokens just now.");
  };
  return (token, http) => {
    // Only a remembered JWT is answered at once, and that cannot fail.
    const grant = verify(token, http);
    return grant instanceof Promise ? grant.then(unlessOwner, (error) => refuse(error, http)) : unlessOwner(grant);
  };
}

/** The error of an HTTP client or a database driver often quotes what it was sent. */
function credentialsOf(http: RequestSource): string[] {
  return http
    .describe()
    .headers.filter(([name]) => CREDENTIAL_HEADER.test(name))
    .flatMap(([, value]) => [value, ...value.split(/[\s;=]+/)]);
}

/** An id from a token must not lead to the owner's sessions, tasks and events. */
function unlessOwner(grant: Grant | undefined): Grant | undefined {
  return grant?.principal.id === OWNER_ID ? undefined : grant;
}

function withHook(hook: AuthenticateHook, source: TokenSource | undefined): Verify {
  const verify: Verify = async (token, http) => {
    const needsJwt = source !== undefined && token !== undefined;
    const jwt = needsJwt ? (await source.verify(token, http))?.principal : undefined;
    if (needsJwt && !jwt) return undefined;
    const given = await hook.run(token, jwt, http);
    if (!given) return undefined;
    const principal = checkedPrincipal(given, "@authenticate must return");
    const signIn = jwt?.claims?.[SIGN_IN_CLAIM];
    if (signIn !== undefined) principal.claims = { ...principal.claims, [SIGN_IN_CLAIM]: signIn };
    return grantFor(principal, Math.min(expiryOf(jwt), expiryOf(principal)), () => verify(token, http));
  };
  return verify;
}
