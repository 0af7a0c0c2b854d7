import { ToolError } from "../../api/errors.ts";
import type { Call } from "../../execute/call.ts";
import { messageOf } from "../../execute/errors.ts";
import { busy } from "../../protocol/faults.ts";
import { builtin } from "../../transports/builtin.ts";
import type { Host } from "../../transports/host.ts";
import type { Outcome } from "../../values/contract.ts";
import { contractOf, type Ending } from "../messages.ts";
import { unpack } from "../packing.ts";
import { Dispatch } from "./dispatch.ts";
import type { Launch } from "./link.ts";
import { Member, type Membership } from "./member.ts";
import { launchProcess } from "./process.ts";
import { createScheduler, type Scheduler } from "./scheduler.ts";
import { launchThread } from "./thread.ts";

const MAX_QUEUE = 10_000;
const DEFAULT_IDLE_MS = 60_000;
/** How many workers may be added in place of those whose calls wait for a client. */
const MAX_STAND_INS = 32;
/** After a failed start no other is tried for a while, which doubles with each failure. */
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;
/** How long a killed worker may take to be gone. */
const DYING_MS = 250;

/** The threads or the child processes of a server. */
export class Pool implements Membership {
  readonly host: Host;
  readonly launch: Launch;
  readonly contract: string;
  isServerStopping = false;
  private readonly size: number;
  private readonly scheduler: Scheduler;
  private readonly queued = new Set<Dispatch>();
  private readonly waiting = new Set<Dispatch>();
  /** The workers that take calls, or will once they have started. */
  private readonly members = new Set<Member>();
  /** Those, and the ones on their way out. */
  private readonly living = new Set<Member>();
  /** Set while no worker may be started: what calls fail with if there is none. */
  private refusal: Error | undefined;
  private pauseMs = FIRST_PAUSE_MS;
  private pauseTimer: NodeJS.Timeout | undefined;

  constructor(host: Host, concurrency: "cpu" | "process") {
    const { workers, workerIdleMs = DEFAULT_IDLE_MS } = host.settings;
    this.host = host;
    this.launch = concurrency === "cpu" ? launchThread : launchProcess;
    this.contract = contractOf(host.server.program);
    this.size = workers ?? builtin("node:os").availableParallelism();
    this.scheduler = createScheduler(workerIdleMs, () => this.addMember().seat);
    this.refit();
  }

  get queueLength(): number {
    return this.queued.size;
  }

  get isOverfull(): boolean {
    return this.members.size > this.capacity;
  }

  private get capacity(): number {
    return this.size + Math.min(this.waiting.size, MAX_STAND_INS);
  }

  admit(): void {
    if (this.queued.size >= MAX_QUEUE) throw busy(`its worker queue is at its limit of ${MAX_QUEUE} calls`);
  }

  async run(call: Call): Promise<Outcome> {
    const { signal } = call;
    signal.throwIfAborted();
    this.admit();
    if (this.refusal && this.members.size === 0) throw this.refusal;
    const dispatch: Dispatch = new Dispatch(call, (isWaiting) => {
      if (isWaiting) this.waiting.add(dispatch);
      else this.waiting.delete(dispatch);
      this.refit();
    });
    const stop = (): void => dispatch.stop(signal.reason);
    signal.addEventListener("abort", stop);
    this.queued.add(dispatch);
    try {
      const ending: Ending = await this.scheduler.run(dispatch, { signal: dispatch.withdrawal });
      if (dispatch.stopped) throw dispatch.stopped.reason;
      if (ending.type === "returned") return ending.outcome;
      call.chunks = ending.chunks;
      throw unpack(ending.error);
    } catch (error) {
      throw dispatch.stopped ? dispatch.stopped.reason : error;
    } finally {
      signal.removeEventListener("abort", stop);
      this.queued.delete(dispatch);
    }
  }

  /** Takes at most half of the grace period, which leaves the rest for the main thread's `@onStop`. */
  async close(): Promise<void> {
    const limitMs = Math.max(this.host.settings.graceMs, 1000) / 2;
    clearTimeout(this.pauseTimer);
    this.refusal = new ToolError("The server is shutting down, and did not run this call.");
    for (const member of this.living) member.retire(limitMs);
    const ended = Promise.all([...this.living].map((member) => member.ended));
    await Promise.race([ended, new Promise((resolve) => setTimeout(resolve, limitMs + DYING_MS))]);
    if (this.living.size === 0 || this.launch !== launchThread) return;
    // Node's exit waits for every thread, for ever if one is blocked outside JavaScript.
    this.host.notice("a worker thread is blocked outside JavaScript, so the server has to end by SIGKILL");
    process.on("exit", () => this.living.size > 0 && process.kill(process.pid, "SIGKILL"));
  }

  taken(dispatch: Dispatch): void {
    this.queued.delete(dispatch);
  }

  started(): void {
    this.pauseMs = FIRST_PAUSE_MS;
  }

  notStarted(error: unknown): void {
    const { server, settings } = this.host;
    if (this.refusal) return;
    server.report("a worker could not start", error);
    const mayTell = settings.http === undefined || settings.exposeErrors;
    const cause = mayTell ? `: ${messageOf(error)}` : ". The server's log has the details.";
    this.refusal = new ToolError(`A worker could not start, so the call did not run${cause}`);
    this.pauseTimer = setTimeout(() => {
      this.refusal = undefined;
      this.refit();
    }, this.pauseMs);
    this.pauseMs = Math.min(this.pauseMs * 2, LONGEST_PAUSE_MS);
  }

  left(member: Member): void {
    if (this.members.delete(member)) this.refit();
  }

  private addMember(): Member {
    const member = new Member(this);
    this.members.add(member);
    this.living.add(member);
    member.ended.then(() => this.living.delete(member));
    return member;
  }

  private refit(): void {
    const { refusal } = this;
    this.scheduler.resize(refusal ? 0 : this.capacity);
    if (refusal && this.members.size === 0) for (const dispatch of this.queued) dispatch.stop(refusal);
  }
}
