// A server behind `{ fetch }`, for platforms where nothing is sure to last beyond a request.

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { createApp } from "../../app/create-app.ts";
import type { Platform } from "../../app/platform.ts";
import type { Plugin } from "../../app/plugin.ts";
import { messageOf } from "../../execute/errors.ts";
import { StartError } from "../../execute/lifecycle.ts";
import type { Program } from "../../execute/program.ts";
import { hasSecrets, withoutSecrets } from "../../execute/secrets.ts";
import { INTERNAL_ERROR, RpcError } from "../../protocol/errors.ts";
import { JSON_TYPE, type Route } from "../../transports/http/exchange.ts";
import { isLocal } from "../../transports/http/origins.ts";
import { WebExchange } from "../../transports/http/web-exchange.ts";
import { createEmbeddedRouter } from "../embedded.ts";
import { allowSilence, clientAddress, environmentOf, type HostContext, type Lifetime } from "./platforms.ts";

export interface FetchHandler {
  fetch(request: Request, context?: HostContext, lifetime?: Lifetime): Promise<Response>;
}

const UNAUTHENTICATED =
  "Nothing authenticates callers from the network: set NBMCP_TOKEN, use JWTs or @authenticate, or set NBMCP_ALLOW_ANONYMOUS=true.";

const notice = (text: string): void => console.error(`nbmcp: ${withoutSecrets(text)}`);
/** The platform's console would print the error's own properties too, and those cannot be searched for secrets. */
const report = (label: string, error: unknown, secrets?: string[]): void =>
  hasSecrets() || secrets
    ? notice(withoutSecrets(`${label}: ${error instanceof Error ? error.stack : messageOf(error)}`, secrets))
    : console.error(`nbmcp: ${label}:`, error);

export function createFetchHandler(program: Program, plugins: Plugin[]): FetchHandler {
  // The platform gives its environment only with a request, so the first one starts the server.
  let starting: Promise<Route | undefined> | undefined;
  return {
    async fetch(request, context, lifetime) {
      if (starting === undefined) {
        starting = start(program, plugins, context).catch((error) => {
          if (error instanceof StartError) notice(error.message);
          else report("the server could not start", error);
          starting = undefined;
          return undefined;
        });
        // Other requests wait for this start, so it must outlive a first client that hangs up.
        lifetime?.waitUntil?.(starting);
      }
      const route = await starting;
      const http = new WebExchange(request, clientAddress(request, context), () => allowSilence(request, context));
      // Later might be within another request, from which workerd does not let this one's signal be used.
      http.watchClient();
      if (route !== undefined) route(http);
      else {
        const error = new RpcError(INTERNAL_ERROR, "The server could not start. Its log has the reason.");
        http.respond(500, error.replyTo(undefined), JSON_TYPE);
      }
      return http.response;
    },
  };
}

async function start(program: Program, plugins: Plugin[], context: HostContext | undefined): Promise<Route> {
  const platform: Platform = {
    given: new Map(),
    variables: environmentOf(context, notice),
    keepsState: false,
    basePath: "",
    servesHttp: () => true,
    usesStdio: () => false,
    now: () => performance.now(),
    // The web's own is asynchronous, and Node's is not on every platform.
    sha256: (text) => bytesToHex(sha256(utf8ToBytes(text))),
    notice,
    report,
  };
  const app = await createApp(program, plugins, platform);
  await app.lifecycle.open();
  return createEmbeddedRouter(app, "", (http) => (isLocal(http) ? undefined : UNAUTHENTICATED));
}
