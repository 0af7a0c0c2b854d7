import type { App } from "../../app/app.ts";
import { usageError } from "../../app/flags.ts";
import { type Credentials, readCredentials } from "../auth/credentials.ts";
import { type Resource, requireResource } from "../auth/resource.ts";
import { JWT_FLAGS, RESOURCE_FLAGS } from "../auth/token-flags.ts";
import { isSafeUrl, requireIdentifier } from "../auth/urls.ts";
import { type Admits, readAllowList } from "./admission.ts";
import { LOGIN_FLAGS } from "./flags.ts";

export const GITHUB = "https://github.com/login/oauth";
export const GOOGLE = "https://accounts.google.com";
const NAMED_ISSUERS = new Map([
  ["github", GITHUB],
  ["google", GOOGLE],
]);
const ANY_ENTRA_TENANT = /^https:\/\/login\.microsoftonline\.com\/+(?:common|organizations)(?:\/|$)/i;
const SHORTEST_STATE_KEY = 20;

export interface LoginSettings extends Credentials {
  /** Of the provider. */
  issuer: string;
  /** Asked of the provider, beside those that tell who the user is. */
  scopes: string[];
  admits: Admits;
  /** Its `base` is the issuer that hosts see. */
  resource: Resource;
  stateDir: string | undefined;
  stateKey: string;
}

/** Undefined without `--login`. */
export function readLoginSettings(app: App): LoginSettings | undefined {
  const { provider, allow, scopes, stateDir } = app.read(LOGIN_FLAGS);
  if (provider === undefined) {
    if (allow.length > 0) throw usageError("--login-allow needs --login");
    if (scopes.length > 0) throw usageError("--login-scopes needs --login");
    return undefined;
  }
  const issuer = NAMED_ISSUERS.get(provider.toLowerCase()) ?? provider;
  if (!isSafeUrl(issuer)) throw usageError("--login takes github, google, or the https URL of an OpenID issuer");
  requireIdentifier("login", issuer);
  // The library would take it for the address of the metadata, and not compare the issuer.
  if (issuer.includes("/.well-known/")) throw usageError("--login takes the issuer's URL, without /.well-known/…");
  // The library would accept the ID tokens of every tenant, and anyone can make a tenant and name its users.
  if (ANY_ENTRA_TENANT.test(new URL(issuer).href))
    throw usageError("--login takes the issuer of one Entra ID tenant: https://login.microsoftonline.com/TENANT/v2.0");
  const { issuer: otherIssuer, scopePrefix } = RESOURCE_FLAGS;
  for (const flag of [...Object.values(JWT_FLAGS), otherIssuer, scopePrefix]) {
    if (app.read({ flag }).flag?.length)
      throw usageError(`--login issues its own tokens, and cannot go with --${flag.name}`);
  }
  if (allow.length === 0 && app.handlers.authenticate === undefined) {
    throw usageError(
      "--login needs --login-allow or an @authenticate function, or anyone with an account would get in",
    );
  }
  if (app.platform.basePath === undefined)
    throw usageError("--login needs the option basePath, below which it serves its pages");
  const credentials = readCredentials(app, "login");
  const stateKey = String(app.platform.variables.NBMCP_STATE_KEY ?? "").trim();
  if (stateKey !== "" && stateKey.length < SHORTEST_STATE_KEY) {
    throw usageError(`NBMCP_STATE_KEY takes at least ${SHORTEST_STATE_KEY} random characters`);
  }
  return {
    ...credentials,
    issuer,
    scopes,
    admits: readAllowList(allow, issuer === GITHUB),
    resource: requireResource(app, "login"),
    stateDir,
    stateKey: stateKey || credentials.clientSecret,
  };
}
