import type { ClientCapability, ListKind, LogLevel, Principal } from "../api/context.ts";
import type { Operation } from "./operation.ts";

export type JsonRecord = Record<string, unknown>;

export interface Question {
  capability: ClientCapability;
  key: string;
  params: JsonRecord;
}

export type Change = { list: ListKind } | { uri: string };

/** How a running call reaches whoever made it. Only plain data passes, so it can span threads. */
export interface Caller {
  /** Whether a generator's chunks go out one by one instead of being collected. */
  readonly wantsChunks: boolean;
  can(capability: ClientCapability): boolean;
  progress(done: number, total?: number, message?: string): void;
  wantsLog(level: LogLevel): boolean;
  log(level: LogLevel, json: string): void;
  /** Returns a promise if the reader is behind: send no more until it resolves. */
  chunk(json: string): Promise<void> | undefined;
  /** Resolves to a well-formed answer of that kind of question. */
  ask(question: Question): Promise<JsonRecord>;
  announce(change: Change): void;
  /** Absent where the call cannot become a task, or is one from the start. */
  startTask?(): Promise<void>;
}

/** One run of an operation. What most calls never use is made on first use. */
export interface Call {
  readonly operation: Operation;
  /** Accepted JSON. */
  readonly arguments: JsonRecord;
  /** Of a resource read. */
  readonly uri: string | undefined;
  readonly principal: Principal | undefined;
  readonly meta: JsonRecord;
  readonly locals: JsonRecord;
  readonly signal: AbortSignal;
  readonly caller: Caller;
  readonly maxResultBytes: number;
  /** Whether the function was called. Middleware and a worker's queue come before that. */
  hasBegun: boolean;
  /** How many chunks a generator has yielded. */
  chunks: number;
  /** Whether the function reports its own progress, which a generator's count would disturb. */
  reportsProgress: boolean;
}
