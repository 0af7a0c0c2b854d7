// What the adapters share whose server lives inside another app or platform, which owns the port and the paths.

import type { App } from "../app/app.ts";
import { ACCESS_POLICY } from "../plugins/auth/access.ts";
import type { Route } from "../transports/http/exchange.ts";
import { type AccessPolicy, createRouter, MCP_PATH, type RouterOptions } from "../transports/http/router.ts";

export function policyOf(app: App): AccessPolicy {
  return app.find(ACCESS_POLICY) as AccessPolicy;
}

/** Any path is the MCP endpoint, but for the other routes below `basePath` if there is one, and the OAuth metadata. */
export function createEmbeddedRouter(
  app: App,
  basePath: string | undefined,
  whyNotLocal: RouterOptions["whyNotLocal"],
  policy = policyOf(app),
): Route {
  const { site } = app;
  const mapPath = (path: string): string => {
    if (path.startsWith("/.well-known/") && site.endpoints.has(path)) return path;
    const below = basePath !== undefined && path.startsWith(`${basePath}/`) ? path.slice(basePath.length) : MCP_PATH;
    return below === MCP_PATH || site.find(below) ? below : MCP_PATH;
  };
  return createRouter(site, { ...policy, whyNotLocal, mapPath });
}
