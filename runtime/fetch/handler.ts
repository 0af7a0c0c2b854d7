// The protocol core behind `{ fetch }`, for platforms where nothing is sure to last beyond a request.

import { acceptStaticToken } from "../auth/static-token.ts";
import type { JsonRecord } from "../execute/call.ts";
import { runStartHooks, StartError } from "../execute/lifecycle.ts";
import type { Program } from "../execute/program.ts";
import { readSettings } from "../host/read-settings.ts";
import { createServer } from "../protocol/core.ts";
import { Fault, INTERNAL_ERROR, refusal } from "../protocol/faults.ts";
import { LIST_KINDS } from "../protocol/methods/changes.ts";
import type { Server } from "../protocol/server.ts";
import { createHost, type Host, type Part } from "../transports/host.ts";
import { serveHealth } from "../transports/http/health.ts";
import { type Http, JSON_TYPE } from "../transports/http/http.ts";
import { isLoopback } from "../transports/http/origins.ts";
import { refuseRequest } from "../transports/http/respond.ts";
import { createRouter } from "../transports/http/router.ts";
import { serveStreamable } from "../transports/http/streamable.ts";
import { FetchHttp } from "./fetch-http.ts";
import { clientAddress, environmentOf, type Lifetime, type Platform } from "./platform.ts";

export interface FetchHandler {
  fetch(request: Request, platform?: Platform, lifetime?: Lifetime): Promise<Response>;
}

interface Started {
  host: Host;
  route(http: Http): void;
}

const notice = (text: string): void => console.error(`nbmcp: ${text}`);
const report = (label: string, error: unknown): void => console.error(`nbmcp: ${label}:`, error);

export function createFetchHandler(program: Program, parts: Part[]): FetchHandler {
  // The platform gives its environment only with a request, so the first one starts the server.
  let starting: Promise<Started | undefined> | undefined;
  return {
    async fetch(request, platform, lifetime) {
      if (starting === undefined) {
        starting = start(program, parts, platform).catch((error) => {
          if (error instanceof StartError) notice(error.message);
          else report("the server could not start", error);
          starting = undefined;
          return undefined;
        });
        // Other requests wait for this start, so it must outlive a first client that hangs up.
        lifetime?.waitUntil?.(starting);
      }
      const started = await starting;
      const http = new FetchHttp(request, platform);
      if (started === undefined) {
        const fault = new Fault(INTERNAL_ERROR, "The server could not start. Its log has the reason.");
        http.respond(500, fault.replyTo(undefined), JSON_TYPE);
      } else if (isUnguarded(started.host, request, platform) && http.target !== "/health") {
        const advice = "set NBMCP_TOKEN, use JWTs or @authenticate, or set NBMCP_ALLOW_ANONYMOUS=true";
        refuseRequest(http, started.host, refusal(403, `Nothing authenticates callers from the network: ${advice}.`));
      } else started.route(http);
      return http.response;
    },
  };
}

async function start(program: Program, parts: Part[], platform: Platform | undefined): Promise<Started> {
  const environment: JsonRecord = environmentOf(platform);
  const settings = readSettings(program, new Map(), environment);
  if (settings.rateLimit !== undefined) {
    throw new StartError("NBMCP_RATE_LIMIT needs memory between requests: use the platform's own rate limit");
  }
  const configuration = program.configure(environment);
  const handlers = await program.load();
  const host = createHost(createServer(program, handlers, settings, report), settings, notice, () => {});
  for (const part of parts) await part(host);
  dropSubscriptions(host.server);
  acceptStaticToken(host);
  serveStreamable(host, false);
  serveHealth(host);
  await runStartHooks(handlers, configuration);
  for (const open of host.openers) await open();
  return { host, route: createRouter(host) };
}

function dropSubscriptions({ capabilities, modernMethods, legacyMethods }: Server): void {
  for (const list of LIST_KINDS) if (list in capabilities) capabilities[list] = {};
  modernMethods.delete("subscriptions/listen");
  legacyMethods.delete("resources/subscribe");
  legacyMethods.delete("resources/unsubscribe");
}

/** On Node such a server refuses to start. Here there is no address to judge by until a request comes. */
function isUnguarded({ site, settings }: Host, request: Request, platform: Platform | undefined): boolean {
  if (site.verifyToken !== undefined || settings.allowAnonymous) return false;
  return !isLoopback(new URL(request.url).hostname) || !isLoopback(clientAddress(request, platform) ?? "localhost");
}
