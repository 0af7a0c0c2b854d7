import type { Server } from "node:net";
import { StartError } from "../execute/lifecycle.ts";
import { builtin } from "./builtin.ts";
import { listen } from "./listen.ts";

const OWNER_ONLY_MASK = 0o177;

/** Listens on a Unix socket that only its owner can open, since whoever connects holds every scope. */
export async function listenPrivately(listener: Server, path: string): Promise<void> {
  await removeIfStale(path);
  // The socket is made with its mode, so that there is no moment at which others can connect.
  const mask = process.umask(OWNER_ONLY_MASK);
  const listening = listen(listener, { path, exclusive: true }, path);
  process.umask(mask);
  await listening;
}

async function removeIfStale(path: string): Promise<void> {
  const fs = builtin("node:fs");
  const found = fs.lstatSync(path, { throwIfNoEntry: false });
  if (found === undefined) return;
  if (!found.isSocket()) throw new StartError(`cannot listen on ${path}: a file that is not a socket is there`);
  const isStale = await new Promise<boolean>((resolve) => {
    const socket = builtin("node:net").connect(path, () => {
      socket.destroy();
      resolve(false);
    });
    socket.on("error", (error: NodeJS.ErrnoException) => resolve(error.code === "ECONNREFUSED"));
  });
  if (isStale) fs.unlinkSync(path);
}
