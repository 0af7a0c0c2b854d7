// What the protocol's core and its plugins know of each other.

import type { ClientCapability, ClientInfo, LogLevel, Principal } from "../api/context.ts";
import type { JsonRecord, TraceContext } from "../execute/call.ts";
import type { RequestSource } from "../execute/http-request.ts";
import type { Call } from "../execute/operation.ts";
import type { Outcome } from "../values/contract.ts";
import type { RpcError } from "./errors.ts";
import type { Hold, MemoryProbe, MemorySettings } from "./memory.ts";
import type { Peer } from "./peer.ts";
import type { Revision } from "./revisions.ts";

export interface ServerSettings extends MemorySettings {
  timeoutMs: number;
  exposeErrors: boolean;
}

/** What the protocol takes from the platform that it runs on. */
export interface Environment {
  /** Writes an error where the operator reads it, with none of these secrets in it. */
  report(label: string, error: unknown, secrets?: string[]): void;
  /** Milliseconds since some moment. */
  now(): number;
  /** The digest of a text's UTF-8, in hexadecimal. */
  sha256(text: string): string;
  /** Absent where the platform does not tell. */
  readonly memory?: MemoryProbe;
}

/** `refused`: turned away before any user code ran. */
export type CallStatus = "completed" | "failed" | "cancelled" | "refused";

/** A call that has ended, as observers and the journal see it. */
export interface EndedCall extends Call {
  readonly status: CallStatus;
  readonly durationMs: number;
  /** Absent for a JSON-RPC error and a cancellation. */
  readonly outcome: Outcome | undefined;
}

/** A record that must hold a call before the call is answered. */
export interface Journal {
  /** While this holds, no call may begin. */
  readonly isBroken: boolean;
  /** Calls `done` once the call is on record, or with the error to answer with if it cannot be. */
  write(call: EndedCall, done: (rpcError?: RpcError) => void): void;
}

/** Work that a request waits for. */
export interface Work {
  /** Ends it, and answers with `rpcError` if there is one. */
  cancel(rpcError?: RpcError): void;
}

/** Who a call's end goes to: the request that made it, or what stands in for that request. */
export interface Recipient {
  readonly revision: Revision;
  readonly principal: Principal | undefined;
  readonly meta: JsonRecord | undefined;
  readonly http?: RequestSource;
  readonly clientInfo?: ClientInfo;
  readonly isLocal: boolean;
  /** Of a request that is traced. */
  readonly span?: RequestSpan;
  /** Of a task: where its request was in a trace. */
  readonly trace?: TraceContext;
  can(capability: ClientCapability): boolean;
  /** Keeps the message that made the call counted, until the hold is released. */
  retain?(): Hold;
  /** Told that the call goes on after this turn of the event loop. */
  await(work: Work): void;
  succeed(outcome: Outcome): void;
  /** With no error, ends without an answer. */
  fail(rpcError: RpcError | undefined): void;
}

/** What a modern request says of its client, and a handshake says for legacy requests. */
export interface ClientState {
  revision: Revision;
  capabilities: JsonRecord | undefined;
  logLevel: LogLevel | undefined;
}

/** The span of one request. */
export interface RequestSpan {
  /** Makes it the active span while `action` runs, and in all that descends from that. */
  run(action: () => void): void;
  end(rpcError: RpcError | undefined): void;
}

/** Records requests. Its methods give undefined while nothing would receive the records. */
export interface Tracer {
  /** `message` is as the client sent it, and may be no request at all. */
  begin(from: { peer: Peer; http?: RequestSource }, message: unknown): RequestSpan | undefined;
  /** Records an HTTP request that was refused before its message was read. */
  refused(http: RequestSource, rpcError: RpcError): void;
  /** The active span, for work that goes on in a worker or a task. */
  capture(): TraceContext | undefined;
}
