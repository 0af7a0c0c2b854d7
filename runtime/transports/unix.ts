import type { Socket } from "node:net";
import { StartError } from "../execute/lifecycle.ts";
import { refusal } from "../protocol/faults.ts";
import { builtin } from "./builtin.ts";
import type { Host } from "./host.ts";
import { LineConnection } from "./line-connection.ts";
import { WritableOutlet } from "./outlet.ts";
import { listenPrivately } from "./private-socket.ts";

/** The shortest limit among systems. They cut a longer path short without a word. */
const MAX_PATH_BYTES = 103;
const PROBE_MS = 250;

export function unix(host: Host): void {
  const path = host.settings.unix;
  if (path === undefined) return;
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) {
    throw new StartError(`cannot listen on ${path}: a socket's path can have at most ${MAX_PATH_BYTES} bytes`);
  }
  const open = new Set<LineConnection>();
  host.busyChecks.push(() => [...open].some((lines) => lines.isBusy));
  host.openers.push(async () => {
    const listener = builtin("node:net").createServer({ allowHalfOpen: true }, (socket) => {
      const lines = serveSocket(host, socket);
      open.add(lines);
      socket.on("close", () => open.delete(lines));
    });
    await listenPrivately(listener, path);
    host.closers.push(() => listener.close());
    host.notice(`listening on ${path}`);
  });
}

function serveSocket({ server, settings }: Host, socket: Socket): LineConnection {
  const lines = new LineConnection(server, socket, new WritableOutlet(socket));
  const { connection, reader } = lines;
  let probe: NodeJS.Timeout | undefined;
  let slowLine: NodeJS.Timeout | undefined;
  const dropSlowSender = (): void => {
    // While we are not reading, the delay is ours.
    if (connection.isPaused) {
      slowLine?.refresh();
      return;
    }
    connection.send(refusal(408, "The message came too slowly: it is over the read timeout.").replyTo(undefined));
    socket.destroySoon();
  };
  socket.on("data", (chunk: Buffer) => {
    if (chunk.includes("\n")) {
      clearTimeout(slowLine);
      slowLine = undefined;
    }
    if (reader.isMidLine) slowLine ??= setTimeout(dropSlowSender, settings.readTimeoutMs);
  });
  socket.on("end", () => {
    clearTimeout(slowLine);
    reader.endLine();
    // Only a write tells a client that has gone from one that has just stopped sending.
    const writeNothing = (): unknown => socket.writableLength === 0 && socket.write("");
    probe = setInterval(writeNothing, PROBE_MS);
    connection.endInput(() => {
      clearInterval(probe);
      lines.flush();
      socket.end();
    });
  });
  socket.on("error", () => socket.destroy());
  socket.on("close", () => {
    clearInterval(probe);
    clearTimeout(slowLine);
    connection.close();
  });
  return lines;
}
