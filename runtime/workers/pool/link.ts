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

/** Output that nobody reads must not fill the server's memory. */
const MAX_OUTPUT_BACKLOG_BYTES = 16 * 1024 * 1024;

/** Writes what a worker printed. On stdio, `process.stdout` is already guarded. */
export function print(descriptor: 1 | 2, bytes: Uint8Array): void {
  const stream = descriptor === 1 ? process.stdout : process.stderr;
  if (stream.writableLength < MAX_OUTPUT_BACKLOG_BYTES) stream.write(bytes);
}
