import type { Server as HttpServer, IncomingMessage, ServerOptions, ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import type { App } from "../../app/app.ts";
import type { HttpAddress } from "../../app/flag-values.ts";
import type { FlagValues } from "../../app/flags.ts";
import { type Plugin, servesHttp } from "../../app/plugin.ts";
import { messageOf } from "../../execute/errors.ts";
import { StartError } from "../../execute/lifecycle.ts";
import { builtin } from "../../node/builtin.ts";
import { listen } from "../../node/listen.ts";
import { ACCESS_POLICY } from "../../plugins/auth/access.ts";
import { UPGRADES } from "../../plugins/websocket.ts";
import { connectionFull } from "../../protocol/errors.ts";
import { MAX_CALLS_PER_CONNECTION } from "../../protocol/limits.ts";
import type { HttpExchange, Route } from "../../transports/http/exchange.ts";
import { KEEP_ALIVE_MS, NodeExchange } from "../../transports/http/node-exchange.ts";
import { isForwarded, isLoopback } from "../../transports/http/origins.ts";
import { refuseRequest } from "../../transports/http/respond.ts";
import { createRouter } from "../../transports/http/router.ts";
import { oncePerTurn } from "../../transports/turn.ts";
import { HTTP_FLAGS, readAddress } from "./flags.ts";
import { endConnectionAfter, stopGracefully } from "./http-stop.ts";

const AUTHENTICATION_ADVICE = "set NBMCP_TOKEN, use JWTs or @authenticate, or pass --allow-anonymous";

type Tls = Pick<FlagValues<typeof HTTP_FLAGS>, "tlsCert" | "tlsKey">;

/** Listens on the address of `--http`. */
export const httpListener: Plugin = {
  name: "httpListener",
  flags: HTTP_FLAGS,
  needs: [ACCESS_POLICY],
  uses: [UPGRADES],
  isActive: servesHttp,
  setup,
};

function setup(app: App): void {
  const tls = app.read(HTTP_FLAGS);
  const address = readAddress(app.platform);
  const { host } = address;
  const policy = app.get(ACCESS_POLICY);
  if (policy.authenticator === undefined && !policy.allowAnonymous && !isLoopback(host)) {
    throw new StartError(`${host} is open to the network and nothing authenticates callers: ${AUTHENTICATION_ADVICE}`);
  }
  const upgrades = app.find(UPGRADES);
  app.lifecycle.onOpen(async () => {
    const whyNotAnonymous = oncePerTurn(policy.whyNotAnonymous);
    const route = createRouter(app.site, { ...policy, boundHost: host, whyNotLocal, whyNotAnonymous });
    const listener = createListener(tls, app.settings.readTimeoutMs);
    upgrades?.takeAll(listener, route);
    return `${tls.tlsCert ? "https" : "http"}://${await serveOn(app, listener, address, route)}/mcp`;
  });
}

/** Without authentication the server listens on loopback, so only a proxy can bring others. */
function whyNotLocal(http: HttpExchange): string | undefined {
  return isForwarded(http)
    ? `This request came through a proxy, and nothing authenticates callers: ${AUTHENTICATION_ADVICE}.`
    : undefined;
}

/** Resolves to the host and the port, as a URL has them. */
async function serveOn(app: App, listener: HttpServer, address: HttpAddress, route: Route): Promise<string> {
  const pipelined = new WeakMap<Socket, number>();

  const serve = (request: IncomingMessage, response: ServerResponse): void => {
    const http = new NodeExchange(request, response);
    if (app.server.isDraining) endConnectionAfter(response);
    // A response has no socket while earlier ones on its connection are unfinished.
    if (response.socket !== null) route(http);
    else if (!joinLine(pipelined, http, route)) refuseRequest(http, app.site, connectionFull());
  };
  // With a listener of its own, a client that waits for "100 Continue" is not told to send a body that is refused.
  listener.on("request", serve).on("checkContinue", serve);

  const name = address.host.includes(":") ? `[${address.host}]` : address.host;
  await listen(listener, address, `${name}:${address.port}`);
  stopGracefully(listener, app.lifecycle, app.read(HTTP_FLAGS).drainDelayMs);
  return `${name}:${(listener.address() as AddressInfo).port}`;
}

function createListener({ tlsCert, tlsKey }: Tls, readTimeoutMs: number): HttpServer {
  const options: ServerOptions = {
    keepAliveTimeout: KEEP_ALIVE_MS,
    headersTimeout: readTimeoutMs,
    requestTimeout: readTimeoutMs,
    connectionsCheckingInterval: Math.min(readTimeoutMs, 1000),
  };
  if (tlsCert === undefined || tlsKey === undefined) return builtin("node:http").createServer(options);
  try {
    const [cert, key] = [tlsCert, tlsKey].map((path) => builtin("node:fs").readFileSync(path));
    return builtin("node:https").createServer({ ...options, cert, key, handshakeTimeout: readTimeoutMs });
  } catch (error) {
    throw new StartError(`cannot use --tls-cert and --tls-key: ${messageOf(error)}`);
  }
}

/** A pipelined request runs in its turn. Run sooner, its response would be held for a reader that may never take it. */
function joinLine(pipelined: WeakMap<Socket, number>, http: NodeExchange, route: Route): boolean {
  const { socket } = http.request;
  const length = (pipelined.get(socket) ?? 0) + 1;
  if (length >= MAX_CALLS_PER_CONNECTION) return false;
  pipelined.set(socket, length);
  http.response.once("socket", () => {
    pipelined.set(socket, (pipelined.get(socket) as number) - 1);
    // Node is still handing the socket over.
    setImmediate(route, http);
  });
  return true;
}
