// The URLs at which clients reach this server, and the metadata that tells them where to sign in (RFC 9728).

import type { App } from "../../app/app.ts";
import { usageError } from "../../app/flags.ts";
import { type HttpExchange, JSON_TYPE } from "../../transports/http/exchange.ts";
import { MCP_PATH, pathOf } from "../../transports/http/router.ts";
import { JWT_FLAGS, RESOURCE_FLAGS } from "./token-flags.ts";
import { isSafeUrl, requireIdentifier, wellKnownUrl, withoutSlash } from "./urls.ts";

const METADATA = "oauth-protected-resource";
const METADATA_PATH = `/.well-known/${METADATA}`;
/** These belong to the issuer, so they never take `--scope-prefix`. */
const OPENID_SCOPES = ["openid", "profile", "email"];

export interface Resource {
  /** The public URL, as typed. */
  url: string;
  /** Where the server's own paths begin, as clients see it. It has no slash at its end. */
  base: string;
  /** By the path of a request, the URL that its client was given. Any other path counts as `url`. */
  endpoints: Map<string, string>;
}

/** Undefined if no flag gives the public URL. */
export function findResource(app: App): Resource | undefined {
  const { publicUrl } = app.read(RESOURCE_FLAGS);
  const url = publicUrl ?? app.read(JWT_FLAGS).audiences.find(isSafeUrl);
  if (url === undefined) return undefined;
  requireIdentifier(publicUrl === undefined ? "jwt-audience" : "public-url", url);
  const { basePath, keepsState } = app.platform;
  const whole = withoutSlash(new URL(url).href);
  const endpoints = new Map<string, string>();
  if (basePath === undefined) return { url, base: whole, endpoints };

  const base = new URL(whole).pathname.endsWith(basePath + MCP_PATH) ? whole.slice(0, -MCP_PATH.length) : whole;
  const below = (path: string): string => (base + path === whole ? url : base + path);
  endpoints.set(basePath || "/", below(""));
  // A proxy may send any public path to /mcp.
  endpoints.set(basePath + MCP_PATH, basePath === "" ? url : below(MCP_PATH));
  if (keepsState) for (const path of ["/sse", "/messages"]) endpoints.set(basePath + path, below("/sse"));
  return { url, base, endpoints };
}

export function requireResource(app: App, flag: string): Resource {
  const resource = findResource(app);
  if (resource) return resource;
  throw usageError(`--${flag} needs --public-url, the URL at which clients reach this server`);
}

export function urlsOf({ url, endpoints }: Resource): string[] {
  return [...new Set([url, ...endpoints.values()])];
}

/** Makes a value for each of the resource's URLs. Returns the function that picks the one for a request. */
export function byEndpoint<Value>(resource: Resource, make: (url: string) => Value): (http: HttpExchange) => Value {
  const byUrl = new Map(urlsOf(resource).map((url) => [url, make(url)]));
  const byPath = new Map([...resource.endpoints].map(([path, url]) => [path, byUrl.get(url)]));
  const main = byUrl.get(resource.url) as Value;
  return ({ target }) => byPath.get(target) ?? byPath.get(pathOf(target)) ?? main;
}

/** The scopes that items need, and those that a client asks for at first. */
export function scopesOf(app: App): { all: string[]; first: string[] } {
  // A refresh token is the client's affair, and no need of the resource.
  const isOfResource = (scope: string): boolean => scope !== "offline_access";
  const needed = app.program.scopes.filter(isOfResource);
  const { defaultScopes } = app.read(RESOURCE_FLAGS);
  const first = defaultScopes.length > 0 ? defaultScopes.filter(isOfResource) : needed;
  return { all: [...new Set([...needed, ...first])], first };
}

/** Serves the metadata of each endpoint, and points every challenge to it. */
export function publishResource(app: App, resource: Resource, issuer: string): void {
  const { basePath } = app.platform;
  const { scopePrefix = "", defaultScopes } = app.read(RESOURCE_FLAGS);
  const { all, first } = scopesOf(app);
  const asked = (scope: string): string =>
    OPENID_SCOPES.includes(scope) || scope.startsWith(scopePrefix) ? scope : scopePrefix + scope;
  const documentOf = (url: string): string =>
    JSON.stringify({
      resource: url,
      resource_name: app.program.name,
      authorization_servers: [issuer],
      // A client may ask for all of these at once, so they are no more than it needs at first.
      scopes_supported: first.length > 0 ? first.map(asked) : undefined,
      bearer_methods_supported: ["header"],
    });

  const main = documentOf(resource.url);
  const documents = new Map([[METADATA_PATH, main]]);
  const routes = new Set([METADATA_PATH]);
  const metadataUrlOf = byEndpoint(resource, (url) => {
    const { href, pathname } = wellKnownUrl(new URL(url), METADATA);
    documents.set(pathname, documentOf(url));
    routes.add(pathname);
    if (!basePath) return href;
    // The app may pass on nothing but what is below the base path.
    const below = METADATA_PATH + withoutSlash(new URL(url).href).slice(resource.base.length);
    documents.set(basePath + below, documentOf(url));
    routes.add(below);
    return resource.base + below;
  });
  const serve = (http: HttpExchange): void => http.respond(200, documents.get(pathOf(http.target)) ?? main, JSON_TYPE);
  for (const path of routes) app.route("GET", path, serve, { isPublic: true });

  app.site.challenges.push((http, needed) => {
    // Some clients ask for exactly these, and would lose the scopes that they were given before.
    const held = http.principal?.scopes.filter((scope) => all.includes(scope)) ?? [];
    const kept = defaultScopes.length > 0 ? [...first, ...held] : [];
    const scopes = needed ? new Set([...kept, ...needed]) : first;
    return { resource_metadata: metadataUrlOf(http), scope: [...scopes].map(asked).join(" ") };
  });
}
