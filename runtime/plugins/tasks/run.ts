import type { ClientCapability, Principal } from "../../api/context.ts";
import type { Caller, Change, JsonRecord, Question, TraceContext } from "../../execute/call.ts";
import { MissingCapability, ResultTooLarge } from "../../execute/errors.ts";
import { hash } from "../../execute/hash.ts";
import type { Recipient } from "../../protocol/contracts.ts";
import { INTERNAL_ERROR, RpcError } from "../../protocol/errors.ts";
import { describeFailure } from "../../protocol/failure.ts";
import type { Job } from "../../protocol/job.ts";
import { clip, membersOf } from "../../protocol/json.ts";
import { exceedsBytes } from "../../protocol/limits.ts";
import { OpenQuestions } from "../../protocol/open-questions.ts";
import { holdWhileAsking, unanswered } from "../../protocol/questions.ts";
import { MODERN } from "../../protocol/revisions.ts";
import type { Outcome } from "../../values/contract.ts";
import { asText } from "../../values/outcome.ts";
import { type Answered, stateOf, type TaskCall, type TaskState } from "./task.ts";

/** Room for what `tasks/get` adds to a result. */
const TASK_FIELDS_BYTES = 256;
const MAX_MESSAGE_LENGTH = 200;

interface RunOptions {
  /** How long a question stays open. */
  patienceMs: number;
  onChange(state: TaskState): void;
  /** Counts from 1. */
  attempt?: number;
  /** What the client answered in earlier attempts, which is not asked again. */
  replayable?: Answered[];
  onAnswered?(answered: Answered): void;
}

export function fingerprintOf({ capability, key, params }: Question): string {
  return hash(JSON.stringify([capability, key, params]));
}

export function failedState(rpcError: RpcError): TaskState {
  return stateOf("failed", membersOf({ error: rpcError }), clip(rpcError.message, MAX_MESSAGE_LENGTH));
}

/** Stands in for the client while a task's call runs, and turns what the call says into the task's state. */
export class TaskRun implements Recipient, Caller {
  readonly revision = MODERN;
  readonly wantsChunks = false;
  readonly principal: Principal | undefined;
  readonly meta: JsonRecord | undefined;
  readonly isLocal: boolean;
  readonly trace: TraceContext;
  private readonly call: TaskCall;
  private readonly options: RunOptions;
  private readonly questions = new OpenQuestions();
  private readonly replayable: Answered[];
  private job!: Job;
  private message = "";
  private lastProgress = -Infinity;
  private expiry: ReturnType<typeof setTimeout> | undefined;
  private breakage: RpcError | undefined;
  private whyNoQuestions: string | undefined;

  constructor(call: TaskCall, options: RunOptions) {
    this.call = call;
    this.options = options;
    this.principal = call.principal;
    this.meta = call.meta;
    this.isLocal = call.isLocal;
    this.trace = call.trace ?? {};
    this.replayable = [...(options.replayable ?? [])];
    this.questions.take(call.ahead);
  }

  /** Whether the call was ended by the server's shutdown. */
  get wasCutShort(): boolean {
    const { server, signal, status } = this.job;
    return server.isClosed && status === "failed" && signal.reason?.name === "AbortError";
  }

  /** The memory that was set aside for the result. */
  get expectedBytes(): number {
    return this.job?.expectedBytes ?? 0;
  }

  attach(job: Job): void {
    this.job = job;
    job.recipient = this;
    job.caller = this;
  }

  /** Answers under keys that are not open are ignored. */
  answer(given: JsonRecord): void {
    const open = this.questions.requests();
    const answers = Object.fromEntries(Object.entries(given).filter(([key]) => Object.hasOwn(open, key)));
    this.questions.refuseMalformed(answers);
    if (Object.keys(answers).length === 0) return;
    this.questions.take({ ...this.call.ahead, ...answers });
    this.report();
  }

  cancel(): void {
    // A call that ended while its task was being stored is never attached.
    this.job?.cancel();
  }

  /** Ends the task as `failed`. Events and the audit log see a failed call. */
  break(message: string): void {
    this.breakage = new RpcError(INTERNAL_ERROR, message);
    this.job.interrupt(message);
  }

  /** Rejects the open questions, and all later ones. */
  stopAsking(reason: string): void {
    this.whyNoQuestions = reason;
    this.abandonQuestions(reason);
  }

  can(capability: ClientCapability): boolean {
    return this.call.capabilities.includes(capability);
  }

  progress(done: number, total?: number, message?: string): void {
    if (!Number.isFinite(done) || done <= this.lastProgress) return;
    this.lastProgress = done;
    const count = Number.isFinite(total) ? `${done}/${total}` : `${done}`;
    this.message = clip(message === undefined ? count : `${String(message)} (${count})`, MAX_MESSAGE_LENGTH);
    this.report();
  }

  // The extension gives a task no logs and no stream.
  wantsLog(): boolean {
    return false;
  }

  log(): void {}

  chunk(): undefined {}

  async ask(question: Question): Promise<JsonRecord> {
    if (this.job.isOver) throw unanswered("the task has ended");
    if (this.whyNoQuestions !== undefined) throw unanswered(this.whyNoQuestions);
    if (!this.can(question.capability)) throw new MissingCapability([question.capability]);
    const fingerprint = fingerprintOf(question);
    const known = this.replayable.findIndex(([asked]) => asked === fingerprint);
    if (known >= 0) return (this.replayable.splice(known, 1)[0] as Answered)[1];
    if (this.isTooLarge(JSON.stringify([this.questions.requests(), question]))) {
      throw unanswered("it is over the message limit");
    }
    const answer = await holdWhileAsking(this.job, JSON.stringify(question), () => this.open(question));
    this.options.onAnswered?.([fingerprint, answer]);
    return answer;
  }

  private open(question: Question): Promise<JsonRecord> {
    // A client answers each key of a task once, so a later attempt needs keys of its own.
    const { attempt = 1, patienceMs } = this.options;
    const pending = this.questions.ask(attempt > 1 ? { ...question, key: `${question.key}.${attempt}` } : question);
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => this.abandonQuestions("it has expired"), patienceMs);
    this.report();
    return pending;
  }

  announce(change: Change): void {
    this.job.server.bus.publish("change", change);
  }

  await(): void {}

  succeed(outcome: Outcome): void {
    if (this.breakage !== undefined) {
      this.fail(this.breakage);
      return;
    }
    let details = resultMember(outcome);
    if (this.isTooLarge(details)) details = resultMember(describeFailure(this.job, new ResultTooLarge()) as Outcome);
    this.end(stateOf("completed", details));
  }

  fail(rpcError: RpcError | undefined): void {
    this.end(rpcError === undefined ? stateOf("cancelled") : failedState(rpcError));
  }

  private abandonQuestions(reason: string): void {
    if (this.questions.size === 0) return;
    this.questions.rejectAll(unanswered(reason));
    this.report();
  }

  private isTooLarge(details: string): boolean {
    return exceedsBytes(details, this.job.maxResultBytes - TASK_FIELDS_BYTES);
  }

  private report(): void {
    if (this.job.isOver) return;
    const { questions, message } = this;
    this.options.onChange(
      questions.size > 0
        ? stateOf("input_required", membersOf({ inputRequests: questions.requests() }), message)
        : stateOf("working", "", message),
    );
  }

  private end(state: TaskState): void {
    clearTimeout(this.expiry);
    this.questions.rejectAll(unanswered("the task has ended"));
    this.options.onChange(state);
  }
}

function resultMember(outcome: Outcome): string {
  const { members, structured, meta, isError } = asText(outcome);
  const all = [
    members,
    structured !== undefined && `"structuredContent":${structured}`,
    isError && '"isError":true',
    meta && `"_meta":{${meta}}`,
    '"resultType":"complete"',
  ];
  return `"result":{${all.filter(Boolean).join(",")}}`;
}
