import type { ListenOptions, Server } from "node:net";
import { StartError } from "../execute/lifecycle.ts";

const REASONS: Record<string, string> = {
  EADDRINUSE: "it is in use",
  EACCES: "permission is denied, or its folder does not exist",
  EADDRNOTAVAIL: "this machine has no such address",
};

/** Room for a burst of connections. The system caps it. */
const BACKLOG = 4096;

export function listen(listener: Server, options: ListenOptions, label: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const refuse = ({ code = "", message }: NodeJS.ErrnoException): void =>
      reject(new StartError(`cannot listen on ${label}: ${REASONS[code] ?? message}`));
    listener.once("error", refuse).listen({ ...options, backlog: BACKLOG }, () => {
      listener.off("error", refuse);
      resolve();
    });
  });
}
