// The modern era: the request ends with the questions, the call waits, and a later request brings the answers.
// MCP 2026-07-28: basic/patterns/mrtr (multi round-trip requests).

import type { ClientCapability, Principal } from "../../api/context.ts";
import type { JsonRecord, Question } from "../../execute/call.ts";
import type { Recipient } from "../../protocol/contracts.ts";
import type { RpcError } from "../../protocol/errors.ts";
import { noRoomForReply, unknownRequestState } from "../../protocol/errors.ts";
import { Exchange } from "../../protocol/exchange.ts";
import type { Job } from "../../protocol/job.ts";
import { isRecord, membersOf } from "../../protocol/json.ts";
import { type Hold, SMALL_BYTES } from "../../protocol/memory.ts";
import { OpenQuestions } from "../../protocol/open-questions.ts";
import { parseMessage } from "../../protocol/parse.ts";
import type { Asker } from "../../protocol/questions.ts";
import { answersOf, capabilitiesOf, unanswered } from "../../protocol/questions.ts";
import type { Quota } from "../../protocol/quota.ts";
import { MODERN } from "../../protocol/revisions.ts";
import { outcomeBytes, textBytes } from "../../protocol/weight.ts";
import type { Outcome } from "../../values/contract.ts";

/** How long the end of a call that finished while suspended waits for the client to come back. */
const KEEP_END_MS = 60_000;

/** Suspended calls, by `requestState`. */
export type Suspended = Map<string, SuspendingAsker>;

export function resume(suspended: Suspended, exchange: Exchange): void {
  const asker = suspended.get(exchange.params.requestState as string);
  if (!asker?.isResumedBy(exchange)) throw unknownRequestState();
  asker.resume(exchange);
}

/** Between two requests it also stands in as the call's recipient. */
export class SuspendingAsker implements Asker, Recipient {
  readonly revision = MODERN;
  readonly meta = undefined;
  readonly principal: Principal | undefined;
  readonly isLocal: boolean;
  private readonly job: Job;
  private readonly suspended: Suspended;
  private readonly quota: Quota;
  private readonly questions = new OpenQuestions();
  private readonly identity: string;
  private capabilities: ClientCapability[] = [];
  private state = "";
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** For the call, while it has a `requestState`. That may be after its end. */
  private hold: Hold | undefined;
  private deliverEnd: ((exchange: Exchange) => void) | undefined;

  constructor(job: Job, exchange: Exchange, suspended: Suspended, quota: Quota) {
    this.job = job;
    this.quota = quota;
    this.suspended = suspended;
    this.principal = exchange.principal;
    this.isLocal = exchange.isLocal;
    // From the text, since the function may have changed its arguments by now.
    this.identity = identityOf(exchange.method, (parseMessage(exchange.text) as JsonRecord).params as JsonRecord);
    job.keep().grow(textBytes(this.identity));
    this.questions.take(answersOf(exchange));
  }

  ask(question: Question): Promise<JsonRecord> {
    const answer = this.questions.ask(question);
    this.suspendSoon();
    return answer;
  }

  abandon(reason: string): void {
    this.questions.rejectAll(unanswered(reason));
  }

  isResumedBy(exchange: Exchange): boolean {
    return (
      exchange.principal?.id === this.principal?.id && identityOf(exchange.method, exchange.params) === this.identity
    );
  }

  resume(exchange: Exchange): void {
    const answers = answersOf(exchange);
    this.questions.refuseMalformed(answers);
    this.forget();
    if (this.deliverEnd) {
      this.deliverEnd(exchange);
      return;
    }
    this.job.recipient = exchange;
    exchange.await(this.job);
    this.questions.take(answers);
    this.suspendSoon();
  }

  can(capability: ClientCapability): boolean {
    return this.capabilities.includes(capability);
  }

  await(): void {
    throw new Error("A suspended call has already begun.");
  }

  succeed(outcome: Outcome): void {
    const bytes = outcomeBytes(outcome);
    if (bytes > SMALL_BYTES && !this.hold?.tryGrow(bytes)) this.fail(noRoomForReply());
    else this.keepEnd((exchange) => exchange.succeed(outcome));
  }

  fail(rpcError: RpcError | undefined): void {
    this.keepEnd((exchange) => exchange.fail(rpcError));
  }

  /** Waits for the turn to end, so that questions asked together go out together. */
  private suspendSoon(): void {
    if (this.timer !== undefined || this.questions.size === 0) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      const { recipient, isOver } = this.job;
      if (!isOver && this.questions.size > 0 && recipient instanceof Exchange) this.suspend(recipient);
    });
  }

  private suspend(exchange: Exchange): void {
    this.capabilities = capabilitiesOf(exchange);
    this.state = this.job.server.bus.createHandle();
    this.suspended.set(this.state, this);
    this.hold = this.job.keep().retain();
    this.job.recipient = this;
    const members = membersOf({ inputRequests: this.questions.requests(), requestState: this.state });
    exchange.result(members, undefined, "input_required");
  }

  private keepEnd(deliver: (exchange: Exchange) => void): void {
    this.deliverEnd = deliver;
    // Its questions no longer count, and its state still does.
    this.quota.add(this.principal, 1);
    clearTimeout(this.timer);
    // A call that ran out of time has expired, and has nothing to come back for.
    if (this.job.signal.aborted) this.forget();
    else this.timer = setTimeout(() => this.forget(), KEEP_END_MS);
    // The app that holds a closed handler must be able to exit. Not every platform has the method.
    this.timer?.unref?.();
  }

  private forget(): void {
    if (this.deliverEnd) this.quota.add(this.principal, -1);
    this.hold?.release();
    this.hold = undefined;
    this.suspended.delete(this.state);
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}

/** Equal for two requests that make the same call, whatever the order of their keys. */
function identityOf(method: string, { name, uri, arguments: input, variables }: JsonRecord): string {
  return JSON.stringify([method, name, uri, input ?? variables ?? {}], (_, value) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}
