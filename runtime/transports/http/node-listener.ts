import type { Server as HttpServer, IncomingMessage, ServerOptions, ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { messageOf } from "../../execute/errors.ts";
import { StartError } from "../../execute/lifecycle.ts";
import { busy } from "../../protocol/faults.ts";
import { MAX_CALLS_PER_CONNECTION } from "../../protocol/limits.ts";
import type { Host } from "../host.ts";
import { listen } from "../listen.ts";
import type { HttpAddress, Settings } from "../settings.ts";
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

  const serve = (http: NodeHttp, response: ServerResponse): void => {
    // A response has no socket while earlier ones on its connection are unfinished.
    if (response.socket === null && !joinLine(pipelined, http.request.socket, response)) {
      refuseRequest(http, host, busy(`this connection is at its limit of ${MAX_CALLS_PER_CONNECTION} calls in flight`));
    } else route(http);
  };
  listener.on("request", (request, response) => serve(new NodeHttp(request, response), response));
  listener.on("checkContinue", (request, response) => {
    const http = new NodeHttp(request, response);
    http.expectsContinue = true;
    serve(http, response);
  });
  if (site.takesUpgrades) {
    listener.on("upgrade", (request, _, head) => {
      if (request.headers.upgrade?.toLowerCase() === "websocket") route(upgradeRequest(request, head));
      else declineUpgrade(listener, request, head);
    });
  }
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
  if (tlsCert === undefined || tlsKey === undefined) return process.getBuiltinModule("node:http").createServer(options);
  try {
    const [cert, key] = [tlsCert, tlsKey].map((path) => process.getBuiltinModule("node:fs").readFileSync(path));
    return process
      .getBuiltinModule("node:https")
      .createServer({ ...options, cert, key, handshakeTimeout: readTimeoutMs });
  } catch (error) {
    throw new StartError(`cannot use --tls-cert and --tls-key: ${messageOf(error)}`);
  }
}

function joinLine(pipelined: WeakMap<Socket, number>, socket: Socket, response: ServerResponse): boolean {
  const length = (pipelined.get(socket) ?? 0) + 1;
  if (length >= MAX_CALLS_PER_CONNECTION) return false;
  pipelined.set(socket, length);
  response.on("finish", () => pipelined.set(socket, (pipelined.get(socket) ?? 1) - 1));
  return true;
}

/** Gives an upgrade request a response, so that it passes the same checks and is refused in the same way. */
function upgradeRequest(request: IncomingMessage, head: Buffer): NodeHttp {
  const { socket } = request;
  const response = new (process.getBuiltinModule("node:http").ServerResponse)(request);
  socket.on("error", () => socket.destroy());
  response.shouldKeepAlive = false;
  response.assignSocket(socket);
  response.on("finish", () => socket.destroySoon());
  const http = new NodeHttp(request, response);
  http.upgradeHead = head;
  return http;
}

/** Java's client offers h2c on every plain request. Node has let go of the socket by now, so it is handed back. */
function declineUpgrade(listener: HttpServer, request: IncomingMessage, head: Buffer): void {
  const { socket, method, url, httpVersion, headersDistinct } = request;
  const { upgrade: _, ...kept } = headersDistinct;
  const lines = Object.entries(kept).flatMap(([name, values = []]) => values.map((value) => `${name}: ${value}\r\n`));
  socket.unshift(
    Buffer.concat([Buffer.from(`${method} ${url} HTTP/${httpVersion}\r\n${lines.join("")}\r\n`, "latin1"), head]),
  );
  listener.emit("encrypted" in socket ? "secureConnection" : "connection", socket);
}

/** A request that is already on its way gets a 503, which a proxy can safely retry, instead of a reset. */
async function stopListening(listener: HttpServer): Promise<unknown> {
  // Closing resets the connections that wait to be accepted, so a balancer first gets a 503 and time to turn away.
  await new Promise((resolve) => setTimeout(resolve, LINGER_MS));
  return new Promise((resolve) => {
    setTimeout(resolve, LINGER_MS);
    // The `close` of node:http would also cut idle connections, on which a request may be under way.
    process.getBuiltinModule("node:net").Server.prototype.close.call(listener, resolve);
  });
}
