import type { Settings } from "../../transports/settings.ts";
import type { FromWorker, ToWorker } from "../messages.ts";

/** The server's hold on one thread or child process. */
export interface Link {
  send(message: ToWorker): void;
  kill(): void;
}

interface LinkListener {
  receive(message: FromWorker): void;
  /** Called once, after the last message. `cause` goes on from "The worker". */
  ended(cause: string): void;
}

export type Launch = (settings: Settings, listener: LinkListener) => Link;

export function outOfMemory({ workerMemory }: Settings): string {
  return `ran out of memory${workerMemory === undefined ? "" : ` (its limit is ${workerMemory} MB)`}`;
}
