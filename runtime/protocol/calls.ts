// The one way from a request to the user's code.

import type { CallKind } from "../api/hooks.ts";
import type { Caller, JsonRecord } from "../execute/call.ts";
import { MissingCapability } from "../execute/errors.ts";
import { type Execute, Operation } from "../execute/operation.ts";
import { Refusal } from "../values/contract.ts";
import type { EndedCall, Journal, Recipient } from "./contracts.ts";
import { busy, invalidParams, type RpcError, shortOfMemory, unknownRequestState } from "./errors.ts";
import { type Exchange, REQUEST_BYTES } from "./exchange.ts";
import { Job, type Pipeline } from "./job.ts";
import { clip, isRecord } from "./json.ts";
import { MAX_RUNNING_CALLS } from "./limits.ts";
import { LinkedList } from "./linked-list.ts";
import { Quota } from "./quota.ts";
import { ResultSizes } from "./result-sizes.ts";
import { requireScopes } from "./scopes.ts";
import type { Server } from "./server.ts";

/** The key of an operation that stands for a name which the server does not have. */
export const UNKNOWN_KEY = "";

/** How long a call may stay young. Its time limit may pass that much later. */
const YOUTH_MS = 10;

/** May refuse a call by throwing. It runs before the arguments are validated. */
export type Guard = (job: Job) => void;

/** Lets running calls talk to their clients. */
export interface Conversations {
  createCaller(job: Job): Caller;
  /** Continues the suspended call that a request's `requestState` names. */
  resume(exchange: Exchange): void;
}

/** Takes over an admitted call of a `@task` tool. Returns false to have it run inline. */
export type StartTask = (job: Job, exchange: Exchange) => boolean;

/** What the plugins have registered, composed once. */
export interface CallHooks
  extends Omit<Pipeline, "server" | "running" | "quota" | "resultSizes" | "createCaller" | "startClockWithin"> {
  readonly guard: Guard;
  /** False where a timer ends with the request that set it. */
  readonly sharesTimers: boolean;
  readonly conversations: Conversations | undefined;
  readonly startTask: StartTask | undefined;
}

export class Calls implements Pipeline {
  readonly server: Server;
  readonly running = new LinkedList<Job>();
  readonly quota = new Quota(MAX_RUNNING_CALLS);
  readonly resultSizes = new ResultSizes();
  readonly execute: Execute;
  readonly isTimed: () => boolean;
  readonly observe: (call: EndedCall) => void;
  readonly journal: Journal | undefined;
  private readonly hooks: CallHooks;
  private isAgingDue = false;

  constructor(server: Server, hooks: CallHooks) {
    this.server = server;
    this.hooks = hooks;
    this.execute = hooks.execute;
    this.isTimed = hooks.isTimed;
    this.observe = hooks.observe;
    this.journal = hooks.journal;
  }

  /** Makes every check that a call must pass, in order, and then runs it. */
  start(exchange: Exchange, operation: Operation, input: JsonRecord, uri?: string): void {
    const { guard, startTask } = this.hooks;
    const job = new Job(this, exchange, operation, input, uri);
    try {
      requireScopes(job.principal, operation.scopes);
      exchange.scopes = operation.scopes;
      // A retry goes on with its first job. This one is only there to record a refusal.
      if (exchange.revision.isModern && isRetry(exchange.params)) {
        this.resume(exchange);
        return;
      }
      if (!this.quota.admits(job.principal)) throw tooManyCalls();
      if (!this.server.memory.hasRoomForCall(job.principal, REQUEST_BYTES + job.expectedBytes)) throw shortOfMemory();
      guard(job);
      if (operation.requires !== undefined) requireCapabilities(job);
      const accepted = operation.accept(input);
      if (accepted instanceof Refusal) {
        job.refuse(accepted);
        return;
      }
      job.arguments = accepted as JsonRecord;
      if (operation.task !== undefined && startTask?.(job, exchange)) return;
    } catch (reason) {
      job.refuse(reason);
      return;
    }
    // A generator with no reader could go on for ever.
    if (operation.isGenerator) exchange.endsWithChannel = true;
    job.run(operation.timeoutMs ?? this.server.settings.timeoutMs);
  }

  private resume(exchange: Exchange): void {
    if (this.hooks.conversations === undefined) throw unknownRequestState();
    this.hooks.conversations.resume(exchange);
  }

  /** Refuses a request that names no operation, or names one wrongly, as a call: the audit log has those too. */
  refuse(exchange: Exchange, kind: CallKind, name: string, reason: Error | RpcError | Refusal): void {
    const refuse = (): never => {
      throw reason;
    };
    const operation = new Operation(kind, UNKNOWN_KEY, { name: clip(name, 128), accept: refuse, execute: refuse });
    new Job(this, exchange, operation, {}).refuse(reason);
  }

  /** For a call that no request of this server made, such as a task from a queue. */
  createJob(recipient: Recipient, operation: Operation, input: JsonRecord): Job {
    return new Job(this, recipient, operation, input);
  }

  startClockWithin(job: Job, timeoutMs: number): void {
    if (timeoutMs <= YOUTH_MS * 100 || !this.hooks.sharesTimers) job.startClock();
    else if (!this.isAgingDue) {
      this.isAgingDue = true;
      setTimeout(this.ageRunning, YOUTH_MS);
    }
  }

  /** The young are the last of the list. */
  private readonly ageRunning = (): void => {
    this.isAgingDue = false;
    for (let node = this.running.last; node?.item.isYoung; node = node.previous) node.item.age();
  };

  createCaller(job: Job): Caller {
    // The build includes the conversation plugin wherever something can use a caller.
    return (this.hooks.conversations as Conversations).createCaller(job);
  }
}

function tooManyCalls(): RpcError {
  return busy(`it is at its limit of ${MAX_RUNNING_CALLS} running calls`);
}

function isRetry({ requestState, inputResponses }: JsonRecord): boolean {
  if (inputResponses !== undefined && !isRecord(inputResponses)) {
    throw invalidParams('"inputResponses" must be an object.');
  }
  return requestState !== undefined;
}

function requireCapabilities({ operation, recipient }: Job): void {
  const missing = operation.requires?.filter((capability) => !recipient.can(capability));
  if (missing?.length) throw new MissingCapability(missing);
}
