// Works the queue. BullMQ hands a job out again when its lock lapses, which an outage of Redis causes as well as a
// death. So a job is only the duty to look at its task: the task's record and its holder say whether to run it.

import type { Job as QueuedJob } from "bullmq";
import type { JsonRecord } from "../execute/call.ts";
import type { Operation } from "../execute/operation.ts";
import { Fault, INTERNAL_ERROR } from "../protocol/faults.ts";
import { Job } from "../protocol/job.ts";
import { OWNER_ID, requireScopes } from "../protocol/scopes.ts";
import type { Server } from "../protocol/server.ts";
import { failedState, TaskRun } from "../tasks/run.ts";
import { hasEnded, type Order, stateOf } from "../tasks/task.ts";
import { Refusal } from "../values/contract.ts";
import { type Attempt, HeldTask, NOT_REPEATED } from "./held-task.ts";
import { ignore, type Mesh, Silence } from "./mesh.ts";
import type { TaskRecord, TaskRecords } from "./task-records.ts";
import { sleep } from "./waiting.ts";

/** How often a task that runs without a lock is looked at. */
export const WATCH_MS = 3000;
/** A holder is dead when it has missed two calls this far apart, which outlasts a reconnection. */
const SECOND_CALL_MS = 2500;
const CALL_MS = 4000;
/** This long after an outage, every replica that is alive has reconnected. */
const RECONNECTED_MS = 7000;
/** A task that kills its replica must not go on to kill them all, for ever. */
const MAX_DEATHS = 3;
/** During a rollout, a task for a new tool waits for a replica that has the tool. */
const UNKNOWN_TOOL_MS = 600_000;

/** The time after which to look at the task again, or undefined if it needs no more looking at. */
type NextLook = number | undefined;

export class TaskWorker {
  readonly held = new Map<string, HeldTask>();
  isStopping = false;
  private readonly server: Server;
  private readonly mesh: Mesh;
  private readonly records: TaskRecords;
  private readonly keepMs: number;

  /** `records` must be on a connection that waits for Redis. */
  constructor(server: Server, mesh: Mesh, records: TaskRecords, keepMs: number) {
    this.server = server;
    this.mesh = mesh;
    this.records = records;
    this.keepMs = keepMs;
    mesh.on<string>("holdsTask", (id) => this.held.has(id));
    mesh.on<string>("cancelTask", (id) => this.held.get(id)?.run.cancel());
    mesh.on<string>("answerTask", (id, text) => this.answer(id, JSON.parse(text)));
    // A cancellation may have been missed.
    mesh.onJoined.push(() => {
      for (const task of this.held.values()) task.save();
    });
  }

  hold(attempt: Attempt): HeldTask {
    const task = new HeldTask(attempt, this.records, this.mesh.link, this.keepMs);
    this.held.set(attempt.id, task);
    task.released.then(() => this.held.get(attempt.id) === task && this.held.delete(attempt.id));
    return task;
  }

  /** False if the task does not run here. */
  async answer(id: string, answers: JsonRecord): Promise<boolean> {
    const task = this.held.get(id);
    task?.run.answer(answers);
    await task?.save();
    return task !== undefined;
  }

  /** Cancels, whenever Redis is back, a task whose client was told that it could not be made. */
  withdraw(id: string): void {
    this.records.save(id, undefined, stateOf("cancelled")).catch((error) => this.mesh.link.complain(error));
  }

  async look({ id = "", data: order, stalledCounter }: QueuedJob<Order>): Promise<NextLook> {
    const task = await this.records.read(id);
    if (task === undefined) return undefined;
    const operation = this.server.tools.find(task.tool);
    if (hasEnded(task)) {
      if (operation && task.status === "cancelled" && task.attempt === 0) this.observeCancelled(operation, order);
      return undefined;
    }
    if (task.holder !== "" && (await this.isStillHeld(task))) return WATCH_MS;
    if (this.isStopping) return 0;
    if (this.server.journal?.isBroken) return WATCH_MS;
    if (operation === undefined) return this.lookAtUnknownTool(task);

    const attempt = task.attempt + 1;
    const answered = await this.records.claim(id, attempt, this.mesh.address);
    if (answered === undefined) return 0;
    // After a lapsed lock, this replica may be looking at one task twice.
    if (this.held.has(id)) return WATCH_MS;
    // A holder that was only frozen stops when it wakes.
    if (task.holder !== "") this.mesh.tell(task.holder, "cancelTask", id).catch(ignore);
    const isRepeatable = operation.isRepeatable === true;
    const isDeadly = Math.min(task.attempt, stalledCounter) >= MAX_DEATHS;
    const { run, released } = this.hold({ id, attempt, order, answered, isRepeatable });
    const job = this.createJob(run, operation, order);
    if (attempt > 1 && !isRepeatable) run.break(`The replica that ran this task died. ${NOT_REPEATED}`);
    else if (isDeadly) run.break(`The task was given up: ${MAX_DEATHS} replicas died running it.`);
    else begin(job);
    return (await released) ? 0 : undefined;
  }

  private async isStillHeld({ id, holder }: TaskRecord): Promise<boolean> {
    if (holder === this.mesh.address) return this.held.has(id);
    // Trouble with Redis says nothing of the holder.
    const call = (): Promise<boolean | undefined> =>
      this.mesh.ask<boolean>(holder, "holdsTask", id, "", CALL_MS).catch((fault) => !(fault instanceof Silence));
    return (await call()) || (await sleep(SECOND_CALL_MS).then(call)) || this.mesh.joinedMs < RECONNECTED_MS;
  }

  private async lookAtUnknownTool({ id, tool, attempt, updatedAt }: TaskRecord): Promise<NextLook> {
    if (Date.now() - updatedAt < UNKNOWN_TOOL_MS) return WATCH_MS;
    const fault = new Fault(INTERNAL_ERROR, `The server no longer has the tool ${tool}.`);
    await this.records.save(id, attempt, failedState(fault));
    return undefined;
  }

  /** A task that was cancelled in the queue is still a call, for events and the audit log. */
  private observeCancelled(operation: Operation, order: Order): void {
    this.createJob(new TaskRun(order, { patienceMs: this.keepMs, onChange() {} }), operation, order).cancel();
  }

  private createJob(run: TaskRun, operation: Operation, order: Order): Job {
    const job = new Job(this.server, run, operation, order.arguments);
    run.attach(job);
    return job;
  }
}

/** The replica that admitted the task may be of another version, so the scopes and arguments are checked again. */
function begin(job: Job): void {
  const { operation, principal } = job;
  try {
    // The owner holds every scope, also one that the other version does not know.
    if (principal?.id !== OWNER_ID) requireScopes(principal, operation.scopes);
    const accepted = operation.accept(job.arguments);
    if (accepted instanceof Refusal) throw accepted;
    job.arguments = accepted as JsonRecord;
  } catch (reason) {
    job.refuse(reason);
    return;
  }
  job.run(operation.timeoutMs);
}
