import type { Duplex } from "node:stream";
import type { RawData, WebSocket, WebSocketServer } from "ws";
import type { App } from "../app/app.ts";
import { type Plugin, servesHttp } from "../app/plugin.ts";
import type { ServiceKey } from "../app/services.ts";
import { errorReply } from "../protocol/dispatch.ts";
import { invalidRequest, messageTooLarge, shortOfMemory } from "../protocol/errors.ts";
import type { Hold } from "../protocol/memory.ts";
import { Unreadable } from "../protocol/parse.ts";
import { Connection, FLUSH_LENGTH } from "../transports/connection.ts";
import type { HttpExchange } from "../transports/http/exchange.ts";
import { Upgrade, type Upgrades, upgrades } from "../transports/http/upgrade.ts";
import { type Outlet, WritableOutlet } from "../transports/outlet.ts";
import { atEndOfTurn } from "../transports/turn.ts";

export const UPGRADES: ServiceKey<Upgrades> = { name: "upgrade handler" };

const GOING_AWAY = 1001;
const POLICY_VIOLATION = 1008;
const MESSAGE_TOO_BIG = 1009;
const TRY_AGAIN_LATER = 1013;
/** A masked control frame has this many bytes beside its data. */
const CONTROL_HEADER_BYTES = 6;

export const websocket: Plugin = {
  name: "websocket",
  provides: [UPGRADES],
  isActive: servesHttp,
  setup,
};

async function setup(app: App): Promise<void> {
  const { server, settings } = app;
  // Imported here, so that a start on stdio does not pay for it.
  const ws = await import("ws");
  class ExplainingSocket extends ws.WebSocket {
    /** A frame over the limit is refused from its header, which ends the connection. This says why first. */
    override close(code?: number, reason?: string | Buffer): void {
      if (code === MESSAGE_TOO_BIG) this.emit("tooBig");
      super.close(code, reason);
    }
  }
  const upgrader: WebSocketServer = new ws.WebSocketServer({
    noServer: true,
    autoPong: false,
    maxPayload: settings.maxMessage,
    WebSocket: ExplainingSocket as typeof WebSocket,
    handleProtocols: (offered) => offered.has("mcp") && "mcp",
  });
  app.provide(UPGRADES, upgrades);
  app.route("GET", "/ws", (http) => {
    if (!(http instanceof Upgrade)) throw invalidRequest("/ws needs a WebSocket upgrade.");
    server.admitStream(http.principal);
    const { request, head } = http;
    http.detach();
    upgrader.handleUpgrade(request, request.socket, head, (socket) => serveSocket(app, http, socket, request.socket));
  });
  app.lifecycle.waitWhile(() => [...upgrader.clients].some((socket) => socket.bufferedAmount > 0));
}

function serveSocket({ server, settings }: App, http: HttpExchange, socket: WebSocket, raw: Duplex): void {
  const closeStream = server.openStream(http.principal, () => finish());
  const outlet = new WritableOutlet(raw);
  outlet.countIn(server.memory.backlog(http.principal));
  const flush = (): void => {
    raw.uncork();
    outlet.recount();
  };
  const connection = new Connection(
    server,
    {
      get unreadBytes() {
        return outlet.unreadBytes;
      },
      get isFull() {
        return outlet.isFull;
      },
      writeMessage(message, isUrgent) {
        if (raw.writableCorked === 0) {
          raw.cork();
          atEndOfTurn(flush, undefined);
        }
        socket.send(typeof message === "string" ? outlet.encode(message) : message.toBytes(), { binary: false });
        if (isUrgent || raw.writableLength > FLUSH_LENGTH) flush();
      },
      drained: () => outlet.drained(),
      pause: () => socket.pause(),
      resume: () => socket.resume(),
    },
    http,
  );
  socket.on("tooBig", () => socket.send(errorReply(connection, undefined, messageTooLarge(settings.maxMessage))));
  let isOpen = true;
  const partial = holdPartialMessage(server.memory.hold(http.principal), socket, raw, () => {
    release();
    socket.send(errorReply(connection, undefined, shortOfMemory()));
    socket.close(TRY_AGAIN_LATER);
    // The client's answer to the close would come only after the rest of its message.
    socket.terminate();
  });
  const release = (): void => {
    isOpen = false;
    raw.uncork();
    clearInterval(heartbeat);
    unwatch?.();
    closeStream();
    partial.release();
    connection.close();
  };
  const finish = (): void => connection.endInput(() => socket.close(GOING_AWAY, "The server is shutting down."));
  const unwatch = http.grant?.watch(() => {
    release();
    socket.close(POLICY_VIOLATION, "The token is no longer valid.");
  });

  // A client that is stuck in the middle of a frame, or has vanished, cannot answer a ping.
  let wasHeard = true;
  const heartbeat = setInterval(() => {
    if (!wasHeard && !(connection.isPaused && outlet.unreadBytes === 0)) socket.terminate();
    wasHeard = false;
    socket.ping();
  }, settings.readTimeoutMs);
  socket.on("pong", () => {
    wasHeard = true;
  });
  answerPings(socket, outlet);
  raw.on("drain", () => {
    wasHeard = true;
  });
  socket.on("message", (data: RawData, isBinary: boolean) => {
    wasHeard = true;
    if (!isOpen) return;
    if (isBinary) connection.take(new Unreadable(invalidRequest("A message must be a text frame.")), "");
    else connection.receive(data.toString());
  });
  socket.on("error", release).on("close", release);
}

/** Counts what ws has read and not yet given as a message. */
function holdPartialMessage(hold: Hold, socket: WebSocket, raw: Duplex, onNoRoom: () => void): Hold {
  let bytes = 0;
  const takeControl = (data: Buffer): void => {
    bytes = Math.max(0, bytes - CONTROL_HEADER_BYTES - data.length);
  };
  raw.prependListener("data", (chunk: Buffer) => {
    bytes += chunk.length;
  });
  socket.on("ping", takeControl).on("pong", takeControl);
  socket.on("message", () => {
    bytes = 0;
    hold.grow(-hold.bytes);
  });
  raw.on("data", () => hold.tryRead(bytes) || onNoRoom());
  return hold;
}

/** A client that is behind gets a pong for its latest ping alone, as RFC 6455 allows, so that pongs cannot pile up. */
function answerPings(socket: WebSocket, outlet: Outlet): void {
  let latest: Buffer | undefined;
  const answer = (): void => {
    socket.pong(latest);
    latest = undefined;
  };
  socket.on("ping", (data) => {
    const isDue = latest !== undefined;
    latest = data;
    if (isDue) return;
    const drained = outlet.drained();
    if (drained) drained.then(answer);
    else answer();
  });
}
