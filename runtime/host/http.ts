import { acceptStaticToken } from "../auth/static-token.ts";
import { StartError } from "../execute/lifecycle.ts";
import { serveEvents } from "../observe/events.ts";
import { serveMetrics } from "../observe/metrics.ts";
import type { Host } from "../transports/host.ts";
import { serveHealth } from "../transports/http/health.ts";
import { serveLegacySse } from "../transports/http/legacy-sse.ts";
import { listenOnHttp } from "../transports/http/node-listener.ts";
import { isLoopback } from "../transports/http/origins.ts";
import { serveStreamable } from "../transports/http/streamable.ts";

/** The `http` part. It comes after the part for issued tokens, whose verifier it uses. */
export function http(host: Host): void {
  const { settings, site } = host;
  const address = settings.http;
  if (address === undefined) return;
  acceptStaticToken(host);
  if (site.verifyToken === undefined && !settings.allowAnonymous && !isLoopback(address.host)) {
    throw new StartError(
      `${address.host} is open to the network and nothing authenticates callers: set NBMCP_TOKEN, use JWTs or @authenticate, or pass --allow-anonymous`,
    );
  }
  serveStreamable(host, true);
  serveLegacySse(host);
  serveHealth(host);
  serveEvents(host);
  serveMetrics(host);
  host.openers.push(() => listenOnHttp(host, address));
}
