// What the protocol's core and its optional parts know of each other.

import type { ClientCapability, LogLevel, Principal } from "../api/context.ts";
import type { Call, JsonRecord } from "../execute/call.ts";
import type { Outcome } from "../values/contract.ts";
import type { Fault } from "./faults.ts";
import type { Revision } from "./revisions.ts";

export interface ServerSettings {
  timeoutMs: number;
  maxMessage: number;
  exposeErrors: boolean;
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
  /** Calls `done` once the call is on record, or with the fault to answer with if it cannot be. */
  write(call: EndedCall, done: (fault?: Fault) => void): void;
}

/** Work that a request waits for. */
export interface Work {
  /** Ends it, and answers with `fault` if there is one. */
  cancel(fault?: Fault): void;
}

/** Who a call's end goes to: the request that made it, or what stands in for that request. */
export interface Recipient {
  readonly revision: Revision;
  readonly principal: Principal | undefined;
  readonly meta: JsonRecord | undefined;
  readonly isLocal: boolean;
  can(capability: ClientCapability): boolean;
  /** Told that the call goes on after this turn of the event loop. */
  await(work: Work): void;
  succeed(outcome: Outcome): void;
  /** With no fault, ends without an answer. */
  fail(fault: Fault | undefined): void;
}

/** What a modern request says of its client, and a handshake says for legacy requests. */
export interface ClientState {
  revision: Revision;
  capabilities: JsonRecord | undefined;
  logLevel: LogLevel | undefined;
}
