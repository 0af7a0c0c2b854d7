import type { ClientInfo, Principal } from "../api/context.ts";
import type { Caller, JsonRecord } from "../execute/call.ts";
import { Interrupted, ResultTooLarge } from "../execute/errors.ts";
import type { RequestSource } from "../execute/http-request.ts";
import type { Execute, Operation } from "../execute/operation.ts";
import { type Outcome, Refusal } from "../values/contract.ts";
import { lengthOf } from "../values/outcome.ts";
import type { CallStatus, EndedCall, Journal, Recipient, Work } from "./contracts.ts";
import { RpcError, toRpcError } from "./errors.ts";
import { describeFailure } from "./failure.ts";
import { HOST_LIMIT, tellOnceIfLarge } from "./large-results.ts";
import { exceedsBytes, mostBytes } from "./limits.ts";
import type { LinkedList, ListNode } from "./linked-list.ts";
import { type Hold, SMALL_BYTES } from "./memory.ts";
import { readClientInfo } from "./peer.ts";
import type { Quota } from "./quota.ts";
import type { ResultSizes } from "./result-sizes.ts";
import { CLIENT_INFO_KEY } from "./revisions.ts";
import type { Server } from "./server.ts";
import { outcomeBytes } from "./weight.ts";

/** A function that waits for what can never happen is collected without ending, and its arguments with it. */
const abandoned = globalThis.FinalizationRegistry && new FinalizationRegistry<Hold>((hold) => hold.release());

/** What the plugins of a server have put around its calls. */
export interface Pipeline {
  readonly server: Server;
  /** Calls that wait for something. */
  readonly running: LinkedList<Job>;
  /** Of running calls. */
  readonly quota: Quota;
  readonly resultSizes: ResultSizes;
  /** Runs an admitted call. */
  readonly execute: Execute;
  /** Whether anything wants the duration of a call. Reading the clock twice is a fifth of a quick one. */
  readonly isTimed: () => boolean;
  readonly observe: (call: EndedCall) => void;
  readonly journal: Journal | undefined;
  createCaller(job: Job): Caller;
  /** Starts the clock of a running call: at once, or well before so much time has passed. */
  startClockWithin(job: Job, timeoutMs: number): void;
}

/** A call from its admission to its one end: a result, a failure, a timeout or a cancellation. */
export class Job implements EndedCall, Work {
  // What the constructor sets is only declared, or every call would set it twice.
  declare readonly server: Server;
  declare readonly operation: Operation;
  declare readonly uri: string | undefined;
  declare readonly principal: Principal | undefined;
  declare readonly http: RequestSource | undefined;
  /** Changes when the call is suspended, resumed or made a task. */
  declare recipient: Recipient;
  declare arguments: JsonRecord;
  chunks = 0;
  reportsProgress = false;
  hasBegun = false;
  isOver = false;
  /** Most calls end while they are young, and so never pay for the clock or a timer. */
  isYoung = true;
  status: CallStatus = "refused";
  durationMs = 0;
  outcome: Outcome | undefined;
  /** Called once, just before the end is delivered. */
  onEnd: (() => void) | undefined;
  /** How large its result is likely to be, or 0 if small. */
  declare readonly expectedBytes: number;
  /** 0 if the call is not timed. */
  declare private startedAt: number;
  declare private readonly pipeline: Pipeline;
  declare private readonly peerInfo: ClientInfo | undefined;
  declare private readonly requestMeta: JsonRecord | undefined;
  private timeoutMs: number | undefined;
  /** When the time limit began to count, as `Date.now()` has it. 0 until then. */
  private waitsSince = 0;
  private listed: ListNode<Job> | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** For the arguments, and all else that the function may keep. */
  private hold: Hold | undefined;
  /** For the result, until there is one. */
  private reservation: Hold | undefined;
  /** The function's promise, while both it and the call go on. */
  private pending: Promise<Outcome> | undefined;
  private lazyController: AbortController | undefined;
  private lazyCaller: Caller | undefined;
  private lazyLocals: JsonRecord | undefined;

  constructor(pipeline: Pipeline, recipient: Recipient, operation: Operation, input: JsonRecord, uri?: string) {
    this.pipeline = pipeline;
    this.server = pipeline.server;
    this.recipient = recipient;
    this.operation = operation;
    this.arguments = input;
    this.uri = uri;
    this.principal = recipient.principal;
    this.http = recipient.http;
    this.peerInfo = recipient.clientInfo;
    this.requestMeta = recipient.meta;
    this.expectedBytes = pipeline.resultSizes.expected(operation, this.principal);
    this.startedAt = pipeline.isTimed() ? this.server.now() : 0;
  }

  get meta(): JsonRecord {
    return this.requestMeta ?? {};
  }

  get clientInfo(): ClientInfo | undefined {
    return readClientInfo(this.requestMeta?.[CLIENT_INFO_KEY]) ?? this.peerInfo;
  }

  get locals(): JsonRecord {
    this.lazyLocals ??= {};
    return this.lazyLocals;
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get caller(): Caller {
    this.lazyCaller ??= this.pipeline.createCaller(this);
    return this.lazyCaller;
  }

  set caller(caller: Caller) {
    this.lazyCaller = caller;
  }

  get maxResultBytes(): number {
    return this.server.maxResultBytes;
  }

  /** The time limit begins to count once the function has waited for a moment, or has asked when it ends. */
  get deadline(): number {
    this.waitsSince ||= Date.now();
    return this.waitsSince + (this.timeoutMs ?? Number.POSITIVE_INFINITY);
  }

  private get controller(): AbortController {
    this.lazyController ??= new AbortController();
    return this.lazyController;
  }

  run(timeoutMs: number | undefined): void {
    let outcome: Outcome | Promise<Outcome>;
    this.timeoutMs = timeoutMs;
    try {
      outcome = this.pipeline.execute(this);
    } catch (error) {
      this.fail(error);
      return;
    }
    if (outcome instanceof Promise) this.waitFor(outcome, timeoutMs);
    else this.complete(outcome);
  }

  private waitFor(outcome: Promise<Outcome>, timeoutMs: number | undefined): void {
    this.keep();
    this.pending = outcome;
    if (this.isYoung) this.pipeline.startClockWithin(this, timeoutMs ?? Number.POSITIVE_INFINITY);
    else this.startClock();
    outcome.then(
      (settled) => {
        this.settle();
        this.complete(settled);
      },
      (error) => {
        this.settle();
        this.fail(error);
      },
    );
    this.recipient.await(this);
  }

  /** Counts the call as running, and its memory as held until its function ends. The hold may be made to grow. */
  keep(): Hold {
    if (this.hold !== undefined) return this.hold;
    const { server, principal, pipeline } = this;
    this.hold = this.recipient.retain?.() ?? server.memory.hold(principal);
    if (this.expectedBytes > 0) this.reservation = server.memory.hold(principal, this.expectedBytes);
    this.listed = pipeline.running.add(this);
    pipeline.quota.add(principal, 1);
    return this.hold;
  }

  reserve(bytes: number): boolean {
    if (bytes <= SMALL_BYTES) return true;
    this.reservation ??= this.server.memory.hold(this.principal);
    return bytes <= this.reservation.bytes || this.reservation.tryGrow(bytes - this.reservation.bytes);
  }

  /** Replaces the time limit, which counts from now. */
  limitTime(timeoutMs: number | undefined): void {
    clearTimeout(this.timer);
    this.timeoutMs = timeoutMs;
    this.waitsSince = Date.now();
    this.timer = timeoutMs === undefined ? undefined : setTimeout(timeOut, timeoutMs, this, timeoutMs);
  }

  age(): void {
    this.isYoung = false;
    this.startClock();
  }

  /** Does nothing before the function waits, or a second time. */
  startClock(): void {
    const { timeoutMs } = this;
    if (this.pending === undefined || this.timer !== undefined) return;
    const leftMs = this.deadline - Date.now();
    // The clock may have been set meanwhile.
    if (timeoutMs !== undefined)
      this.timer = setTimeout(timeOut, Math.max(Math.min(leftMs, timeoutMs), 0), this, timeoutMs);
  }

  /** Ends a call that was not admitted. */
  refuse(reason: unknown): void {
    this.end("refused", describeFailure(this, reason));
  }

  cancel(rpcError?: RpcError): void {
    if (this.isOver) return;
    this.isOver = true;
    this.controller.abort(new DOMException("The call was cancelled.", "AbortError"));
    this.end("cancelled", rpcError);
  }

  /** Aborts the signal and answers at once, without waiting for the function. */
  interrupt(message: string, name = "AbortError"): void {
    if (this.isOver) return;
    this.isOver = true;
    this.controller.abort(new DOMException(message, name));
    this.end("failed", describeFailure(this, new Interrupted(message)));
  }

  private settle(): void {
    this.pending = undefined;
    if (!this.isOver) return;
    abandoned?.unregister(this);
    this.hold?.release();
  }

  private complete(outcome: Outcome): void {
    if (this.isOver) return;
    const length = lengthOf(outcome);
    if (length > HOST_LIMIT) tellOnceIfLarge(this.operation, outcome);
    if (isTooLarge(outcome, this.maxResultBytes)) {
      this.fail(new ResultTooLarge());
      return;
    }
    if (length > SMALL_BYTES || this.expectedBytes > 0) this.recordSize(outcome);
    this.end(outcome.isError ? "failed" : "completed", outcome);
  }

  private recordSize(outcome: Outcome): void {
    const { operation, principal, recipient, server } = this;
    // A local client's replies have a reserve of their own, and its connection waits while they are unread.
    if (recipient.isLocal && operation.task === undefined) return;
    // More than half might never be granted, and then no call could correct the figure.
    const bytes = Math.min(outcomeBytes(outcome), Math.floor(server.memory.limit / 2));
    this.pipeline.resultSizes.record(operation, principal, bytes);
  }

  private stopCounting(hold: Hold): void {
    this.pipeline.running.remove(this.listed as ListNode<Job>);
    this.pipeline.quota.add(this.principal, -1);
    this.reservation?.release();
    if (this.pending === undefined) hold.release();
    else abandoned?.register(this.pending, hold, this);
    this.pending = undefined;
  }

  private fail(error: unknown): void {
    if (!this.isOver) this.end(error instanceof Refusal ? "refused" : "failed", describeFailure(this, error));
  }

  private end(status: CallStatus, answer: Outcome | RpcError | undefined): void {
    const { observe, journal } = this.pipeline;
    this.isOver = true;
    this.status = status;
    if (this.startedAt > 0) this.durationMs = this.server.now() - this.startedAt;
    else if (this.waitsSince > 0) this.measureWait();
    this.outcome = answer instanceof RpcError ? undefined : answer;
    if (this.timer !== undefined) clearTimeout(this.timer);
    if (this.hold !== undefined) this.stopCounting(this.hold);
    this.onEnd?.();
    observe(this);
    if (journal === undefined) this.deliver(answer);
    else this.deliverOnceWritten(journal, answer);
  }

  /** For an observer that has come while the call waited. */
  private measureWait(): void {
    if (this.pipeline.isTimed()) this.durationMs = Math.max(Date.now() - this.waitsSince, 0);
  }

  /** Apart from `end`, which would otherwise allocate the scope of this closure on every call. */
  private deliverOnceWritten(journal: Journal, answer: Outcome | RpcError | undefined): void {
    journal.write(this, (rpcError) => this.deliver(answer && (rpcError ?? answer)));
  }

  private deliver(answer: Outcome | RpcError | undefined): void {
    try {
      if (answer === undefined || answer instanceof RpcError) this.recipient.fail(answer);
      else this.recipient.succeed(answer);
    } catch (error) {
      // Middleware can return what cannot be given the reply's form, and a reply is owed all the same.
      this.recipient.fail(toRpcError(this.server, error));
    }
  }
}

function timeOut(job: Job, timeoutMs: number): void {
  const duration = timeoutMs < 1000 ? `${timeoutMs} ms` : `${timeoutMs / 1000} s`;
  job.interrupt(`The call timed out after ${duration}.`, "TimeoutError");
}

function isTooLarge(outcome: Outcome, limit: number): boolean {
  if (outcome.encoded !== undefined) return outcome.bytes + Buffer.byteLength(outcome.meta ?? "") > limit;
  const { members, structured = "", meta = "" } = outcome;
  const length = members.length + structured.length + meta.length;
  if (length * 3 <= limit || mostBytes(members) + mostBytes(structured) + mostBytes(meta) <= limit) return false;
  return exceedsBytes(members + structured + meta, limit);
}
