import type { Server as HttpServer, IncomingMessage, ServerOptions, ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { messageOf } from "../../execute/errors.ts";
import { StartError } from "../../execute/lifecycle.ts";
import { connectionFull } from "../../protocol/faults.ts";
import { MAX_CALLS_PER_CONNECTION } from "../../protocol/limits.ts";
import { builtin } from "../builtin.ts";
import type { Host } from "../host.ts";
import { listen } from "../listen.ts";
import type { HttpAddress, Settings } from "../settings.ts";
import type { Route } from "./http.ts";
import { NodeHttp } from "./node-http.ts";
import { refuseRequest } from "./respond.ts";
import { createRouter } from "./router.ts";

/** Above the 60 s that load balancers keep an idle connection, so that they close it first. */
const KEEP_ALIVE_MS = 75_000;
/** How long a stopping server still accepts connections, and then still answers on those that it has. */
const LINGER_MS = 200;

export async function listenOnHttp(host: Host, address: HttpAddress): Promise<void> {
  const { settings, site } = host;
  const route = createRouter(host);
  const pipelined = new WeakMap<Socket, number>();
  const listener = createListener(settings);

  const serve = (request: IncomingMessage, response: ServerResponse): void => {
    const http = new NodeHttp(request, response);
    // A response has no socket while earlier ones on its connection are unfinished.
    if (response.socket !== null) route(http);
    else if (!joinLine(pipelined, http, route)) refuseRequest(http, host, connectionFull());
  };
  // With a listener of its own, a client that waits for "100 Continue" is not told to send a body that is refused.
  listener.on("request", serve).on("checkContinue", serve);
  site.takeUpgrades?.(listener, route);
  const sockets = new Set<Socket>();
  listener.on("connection", (socket: Socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
  });

  const name = address.host.includes(":") ? `[${address.host}]` : address.host;
  await listen(listener, address, `${name}:${address.port}`);
  host.busyChecks.push(() => [...sockets].some((socket) => socket.writableLength > 0));
  host.closers.push(() => stopListening(listener));
  const { port } = listener.address() as AddressInfo;
  host.notice(`listening on ${settings.tlsCert ? "https" : "http"}://${name}:${port}/mcp`);
}

function createListener({ tlsCert, tlsKey, readTimeoutMs }: Settings): HttpServer {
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
function joinLine(pipelined: WeakMap<Socket, number>, http: NodeHttp, route: Route): boolean {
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

/** A request that is already on its way gets a 503, which a proxy can safely retry, instead of a reset. */
async function stopListening(listener: HttpServer): Promise<unknown> {
  // Closing resets the connections that wait to be accepted, so a balancer first gets a 503 and time to turn away.
  await new Promise((resolve) => setTimeout(resolve, LINGER_MS));
  return new Promise((resolve) => {
    setTimeout(resolve, LINGER_MS);
    // The `close` of node:http would also cut idle connections, on which a request may be under way.
    builtin("node:net").Server.prototype.close.call(listener, resolve);
  });
}
