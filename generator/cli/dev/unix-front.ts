import { once } from "node:events";
import { lstatSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { onLines } from "../../../runtime/test/lines.ts";
import { listen } from "../../../runtime/transports/listen.ts";
import { type Connect, Relay } from "./relay.ts";
import type { Versions } from "./versions.ts";

const toSocket: Connect = (version, onLine) => {
  // A broken connection means that the version has ended, which the relay reports.
  const socket = connect(version.socketPath as string).on("error", () => {});
  onLines(socket, onLine);
  return socket;
};

/** Owns the socket's path, while each version listens on one of its own. */
export async function serveUnix(path: string, versions: Versions): Promise<void> {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const relay = new Relay(socket, socket, versions, toSocket);
    const finish = async (): Promise<void> => {
      await relay.forwarded;
      await Promise.allSettled(relay.close().map((stream) => stream.closed || once(stream, "close")));
      socket.end();
    };
    socket.on("end", finish).on("error", finish);
  });
  if (await isAbandoned(path)) rmSync(path);
  // Whoever connects holds every scope, so the socket is private from its first moment.
  const mask = process.umask(0o177);
  const listening = listen(server, { path, exclusive: true }, path);
  process.umask(mask);
  await listening;
  process.on("exit", () => rmSync(path, { force: true }));
}

async function isAbandoned(path: string): Promise<boolean> {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSocket()) return false;
  const probe = connect(path);
  return once(probe, "connect").then(
    () => !probe.destroy(),
    (error) => error.code === "ECONNREFUSED",
  );
}
