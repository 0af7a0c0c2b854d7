// A server inside another app on Node. It changes nothing that belongs to the process.

import type { IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { Principal } from "../../api/context.ts";
import type { App } from "../../app/app.ts";
import { createApp } from "../../app/create-app.ts";
import type { Platform } from "../../app/platform.ts";
import type { Plugin } from "../../app/plugin.ts";
import { flagsOf } from "../../app/settings.ts";
import { StartError } from "../../execute/lifecycle.ts";
import type { Program } from "../../execute/program.ts";
import { builtin } from "../../node/builtin.ts";
import { NODE_PLATFORM } from "../../node/platform.ts";
import { checkedPrincipal, expiryOf, grantFor } from "../../plugins/auth/grant.ts";
import { UPGRADES } from "../../plugins/websocket.ts";
import { httpError } from "../../protocol/errors.ts";
import { OWNER_ID } from "../../protocol/scopes.ts";
import { type Grant, type HttpExchange, plainAddress, type Route } from "../../transports/http/exchange.ts";
import { isLocal, isLoopback } from "../../transports/http/origins.ts";
import { refuseRequest } from "../../transports/http/respond.ts";
import { createRouter } from "../../transports/http/router.ts";
import { WebExchange } from "../../transports/http/web-exchange.ts";
import { oncePerTurn } from "../../transports/turn.ts";
import { createEmbeddedRouter, policyOf } from "../embedded.ts";
import { FrameworkExchange, type FrameworkRequest, type FrameworkResponse } from "./framework-exchange.ts";
import { type HandlerOptions, inTermsOfOptions, readBasePath, readOptions, readOwnOptions } from "./options.ts";

interface RequestOptions {
  principal?: Principal | null;
  address?: string;
}

/** Its public form is in templates/handler.d.mts.hbs. */
interface Handler {
  node(request: FrameworkRequest, response: FrameworkResponse, options?: RequestOptions): Promise<void>;
  fetch(request: Request, options?: RequestOptions): Promise<Response>;
  upgrade(request: IncomingMessage, socket: Socket, head: Buffer, options?: RequestOptions): void;
  close(): Promise<void>;
}

const UNAUTHENTICATED =
  "This request is not known to be local, and nothing authenticates callers: pass { principal } with each request, set NBMCP_TOKEN, use JWTs or @authenticate, or create the handler with allowAnonymous: true.";

export async function startHandler(
  program: Program,
  plugins: Plugin[],
  options: HandlerOptions = {},
): Promise<Handler> {
  try {
    const { basePath, env, ...flags } = options;
    const base = readBasePath(basePath);
    const given = readOptions(flags, flagsOf(plugins), program);
    const args = [...given].flatMap(([name, texts]) => texts.map((text) => `--${name}=${text}`));
    const platform: Platform = {
      ...NODE_PLATFORM,
      given,
      basePath: base,
      ownValues: readOwnOptions(flags, program.commandLine?.options ?? []),
      origin: { args, environment: { ...process.env, ...env } },
      // What the module or the app later puts into the environment shows through.
      variables: Object.setPrototypeOf({ ...env }, process.env),
      servesHttp: () => true,
      usesStdio: () => false,
    };
    const app = await createApp(program, plugins, platform);
    if (base === undefined && app.handlers.routes.length > 0) {
      platform.notice("the @route functions are not served, since the handler was created without the option basePath");
    }
    const handler = createHandler(app, base);
    await app.lifecycle.open();
    return handler;
  } catch (error) {
    throw error instanceof StartError ? new Error(`nbmcp: ${inTermsOfOptions(error.message)}`) : error;
  }
}

function createHandler(app: App, basePath: string | undefined): Handler {
  const { lifecycle, site } = app;
  const isOnNetwork = watchConnections(app);
  const whyNotLocal = (http: HttpExchange): string | undefined =>
    isLocal(http) && (http.address !== undefined || !isOnNetwork()) ? undefined : UNAUTHENTICATED;
  const route = createEmbeddedRouter(app, basePath, whyNotLocal);
  const policy = policyOf(app);
  // A web `Request` can be made within a turn, but one of node:http comes from a socket.
  const whyNotAnonymous = oncePerTurn(policy.whyNotAnonymous);
  const routeNode = createEmbeddedRouter(app, basePath, whyNotLocal, { ...policy, whyNotAnonymous });
  const routeUpgrade = createRouter(site, { ...policy, whyNotLocal, mapPath: () => "/ws" });
  const upgrades = app.find(UPGRADES);
  let unsent = 0;
  lifecycle.waitWhile(() => unsent > 0);
  // The port is the app's, so refusing is the only way to turn new requests away.
  lifecycle.onUnreachable(() => {
    app.server.isClosed = true;
  });

  const serve = (http: HttpExchange, principal: RequestOptions["principal"], next: Route = route): void => {
    try {
      if (principal) http.grant = grantOf(principal);
      next(http);
    } catch (thrown) {
      refuseRequest(http, site, thrown);
    }
  };

  return {
    node(request, response, options) {
      const http = new FrameworkExchange(request, response);
      unsent++;
      serve(http, options?.principal, routeNode);
      return new Promise((resolve) =>
        http.onClose(() => {
          unsent--;
          resolve();
        }),
      );
    },
    fetch(request, options) {
      const http = new WebExchange(request, options?.address);
      serve(http, options?.principal);
      return http.response;
    },
    upgrade(request, _socket, head, options) {
      if (upgrades === undefined) throw new Error("nbmcp: a WebSocket needs a handler built with --with ws");
      serve(upgrades.exchangeOf(request, head), options?.principal, routeUpgrade);
    },
    async close() {
      if (!(await lifecycle.close())) throw new Error("nbmcp: the handler did not stop cleanly; stderr has the reason");
    },
  };
}

/** The app cannot be asked again, so the grant ends only at the principal's `claims.exp`. */
function grantOf(given: Principal): Grant {
  const principal = checkedPrincipal(given, "The principal must be");
  if (principal.id === OWNER_ID) throw httpError(401, `No principal may have the id ${OWNER_ID}.`);
  const grant: Grant = grantFor(principal, expiryOf(principal), () => grant);
  return grant;
}

/**
 * A web `Request` does not say where it came from, and anyone can send `Host: localhost`. So one with no address counts
 * as local only while this process has never accepted a connection from the network.
 */
function watchConnections(app: App): () => boolean {
  const channel = builtin("node:diagnostics_channel").channel("net.server.socket");
  let isOnNetwork = false;
  const check = (message: unknown): void => {
    const { remoteAddress } = (message as { socket: Socket }).socket;
    isOnNetwork ||= !isLoopback(plainAddress(remoteAddress) ?? "");
  };
  channel.subscribe(check);
  app.lifecycle.onClose(() => channel.unsubscribe(check));
  return () => isOnNetwork;
}
