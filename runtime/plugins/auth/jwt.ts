import type { App } from "../../app/app.ts";
import { usageError } from "../../app/flags.ts";
import type { Plugin } from "../../app/plugin.ts";
import { type ClaimRules, createRefuse } from "./claims.ts";
import { readCredentials } from "./credentials.ts";
import type { TokenVerifier } from "./grant.ts";
import { createIntrospect, createIntrospectionVerifier } from "./introspection.ts";
import { TOKEN_SOURCE } from "./issued-tokens.ts";
import type { Trust } from "./key-server.ts";
import { byEndpoint, requireResource } from "./resource.ts";
import { JWT_FLAGS, RESOURCE_FLAGS } from "./token-flags.ts";
import { requireIdentifier, requireSafeUrl, spellingsOf } from "./urls.ts";

const DEFAULT_SCOPE_CLAIMS = ["scope", "scp"];

type MakeVerifier = (rules: ClaimRules) => TokenVerifier;

/** Makes the server an OAuth resource server, which checks an issuer's tokens by their signature or by asking. */
export const jwt: Plugin = {
  name: "jwt",
  flags: JWT_FLAGS,
  provides: [TOKEN_SOURCE],
  isActive: (app) => Object.values(app.read(JWT_FLAGS)).some((value) => value?.length),
  setup,
};

async function setup(app: App): Promise<void> {
  const { issuer, audiences, clientIds, jwksUrl, scopeClaims, introspectionUrl } = app.read(JWT_FLAGS);
  const { publicUrl, scopePrefix = "" } = app.read(RESOURCE_FLAGS);
  const lacksIssuer = issuer === undefined && (introspectionUrl === undefined || jwksUrl !== undefined);
  const lacksAudience = issuer !== undefined && publicUrl === undefined && audiences.length + clientIds.length === 0;
  if (lacksIssuer || lacksAudience) throw usageError("JWTs need both --jwt-issuer and --jwt-audience");
  requireIdentifier("jwt-issuer", issuer);
  requireSafeUrl("jwks-url", jwksUrl);
  requireSafeUrl("introspection-url", introspectionUrl);
  const resource = requireResource(app, issuer === undefined ? "introspection-url" : "jwt-issuer");

  const opaque = introspectionUrl === undefined ? undefined : byIntrospection(app, introspectionUrl, issuer);
  const makeVerifier = issuer === undefined ? opaque : await bySignature(app, { issuer, jwksUrl }, opaque);
  const refuse = createRefuse((text) => app.platform.notice(text));
  // A token for the URL of another endpoint counts only there: behind a proxy, that URL may be another service's.
  const verifierOf = byEndpoint(resource, (url) =>
    (makeVerifier as MakeVerifier)({
      audiences: [...new Set([...audiences, resource.url, url].flatMap(spellingsOf))],
      clientIds,
      scopeClaims: scopeClaims.length > 0 ? scopeClaims : DEFAULT_SCOPE_CLAIMS,
      scopePrefix,
      refuse,
    }),
  );
  app.provide(TOKEN_SOURCE, { issuer, verify: (token, http) => verifierOf(http)(token) });
}

function byIntrospection(app: App, url: string, jwtIssuer: string | undefined): MakeVerifier {
  const introspect = createIntrospect(url, readCredentials(app, "introspection-url"), app.platform.keepsState);
  const issuer = jwtIssuer ?? app.read(RESOURCE_FLAGS).issuer;
  return (rules) => createIntrospectionVerifier(introspect, issuer, rules);
}

async function bySignature(app: App, trust: Trust, opaque: MakeVerifier | undefined): Promise<MakeVerifier> {
  // Imported here, so that a start without the flags does not pay for jose.
  const { KeyRing } = await import("./key-ring.ts");
  const { createJwtVerifier } = await import("./jwt-verifier.ts");
  const keyRing = new KeyRing(trust, (text) => app.platform.notice(text));
  // A wrong URL shows in the log at once, but a key server that is down does not hold up the start.
  if (app.servesHttp && app.platform.keepsState) app.lifecycle.beforeOpen(() => void keyRing.refresh());
  return (rules) => createJwtVerifier(trust.issuer, keyRing, rules, opaque?.(rules));
}
