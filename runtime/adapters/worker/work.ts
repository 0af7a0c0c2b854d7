// The life of a worker: it starts as the server did, runs one call at a time, and stops when it is told to.

import type { CallKind } from "../../api/hooks.ts";
import { Catalogue } from "../../execute/catalogue.ts";
import { ResultTooLarge } from "../../execute/errors.ts";
import { runStartHooks, runStopHooks } from "../../execute/lifecycle.ts";
import type { Operation } from "../../execute/operation.ts";
import type { Handlers, OperationKind, Program } from "../../execute/program.ts";
import { builtin } from "../../node/builtin.ts";
import { report } from "../../node/report.ts";
import { readFrames } from "../../plugins/workers/frames.ts";
import {
  buildIdOf,
  CONTROL_PIPE,
  type Ending,
  type RunMessage,
  type ToWorker,
  type WorkerTracing,
} from "../../plugins/workers/messages.ts";
import { type Packed, pack, unpack } from "../../plugins/workers/packing.ts";
import type { Outcome } from "../../values/contract.ts";
import { lengthOf } from "../../values/outcome.ts";
import { WorkerCall } from "./call.ts";
import { RemoteCaller } from "./caller.ts";
import { guardProtocolStream, printThrough } from "./output.ts";
import { Questions } from "./questions.ts";
import { whenStalled } from "./stall.ts";
import { processUplink, threadUplink, type Uplink } from "./uplink.ts";

const { AsyncLocalStorage } = builtin("node:async_hooks");
const { receiveMessageOnPort } = builtin("node:worker_threads");

export function work(program: Program, isThread: boolean, tracing: WorkerTracing | undefined): void {
  const uplink = isThread ? threadUplink() : processUplink();
  printThrough(uplink);
  const worker = new Worker(program, uplink, isThread, tracing);
  process.on("unhandledRejection", (error) => {
    report("unhandled rejection in a worker", error);
    worker.failCallIfStalled(error);
  });
  process.on(
    "uncaughtException",
    (error) => worker.failCallWith(error) || report("uncaught exception in a worker", error),
  );
  uplink.port.on("message", (message) => worker.receive(message));
  if (isThread) return;
  const { Socket } = builtin("node:net");
  const readControl = readFrames<ToWorker>((message) => worker.receive(message));
  // The watchdog deals with the end of the server.
  new Socket({ fd: CONTROL_PIPE, writable: false }).on("data", readControl).on("error", () => {});
}

class Worker {
  private readonly program: Program;
  private readonly uplink: Uplink;
  private readonly isThread: boolean;
  private readonly tracing: WorkerTracing | undefined;
  private readonly questions: Questions;
  private readonly catalogues = new Map<CallKind, Catalogue>();
  /** Set once the worker has started. */
  private handlers: Handlers | undefined;
  private call: WorkerCall | undefined;
  /** The id of the call that the running code descends from, also in a callback or a timer. */
  private readonly origin = new AsyncLocalStorage<number>();
  private rejectCall: ((error: unknown) => void) | undefined;
  /** What was already pending when the running call began. */
  private pendingBefore: string[] = [];
  private stopWatching: (() => void) | undefined;
  /** The start, or the latest call. */
  private activity: Promise<void> | undefined;
  /** In a process, an abort comes by another pipe than its call, and may overtake it. */
  private strayAbort: { id: number; reason: Packed } | undefined;

  constructor(program: Program, uplink: Uplink, isThread: boolean, tracing: WorkerTracing | undefined) {
    this.tracing = tracing;
    this.program = program;
    this.uplink = uplink;
    this.isThread = isThread;
    this.questions = new Questions(uplink);
  }

  receive(message: ToWorker): void {
    const { call } = this;
    if (message.type === "start") this.activity = this.start(message);
    else if (message.type === "run") this.activity = this.run(message);
    else if (message.type === "stop") queueMicrotask(() => this.stop());
    else if (message.id !== call?.id) {
      if (message.type === "abort") this.strayAbort = message;
    } else if (message.type === "abort") call.abort(unpack(message.reason));
    else if (message.type === "drained") call.caller.onDrained?.();
    else {
      call.caller.update(message.client);
      this.questions.take(message.answers);
    }
  }

  /** False if the uncaught error is not the running call's: an earlier call or a hook may have left the callback. */
  failCallWith(error: unknown): boolean {
    const { call } = this;
    if (call === undefined || this.origin.getStore() !== call.id) return false;
    this.rejectCall?.(error);
    return true;
  }

  /** The rejected promise may be one that nobody needed, or that of the async callback which was to end the call. */
  failCallIfStalled(error: unknown): void {
    const { call, questions } = this;
    if (call === undefined || this.origin.getStore() !== call.id) return;
    const waitsForClient = (): boolean => questions.areOpen || call.caller.onDrained !== undefined;
    this.stopWatching ??= whenStalled(this.pendingBefore, waitsForClient, () => this.rejectCall?.(error));
  }

  private readonly poll = (): void => {
    const { port } = this.uplink;
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) this.receive(next.message);
  };

  private async start({ buildId, usesStdio, ownValues }: ToWorker & { type: "start" }): Promise<void> {
    const { program, uplink } = this;
    try {
      // The server has checked the arguments against the types that it was built with.
      if (buildId !== buildIdOf(program)) {
        throw new Error("The server's file was replaced by a build that offers other things. Restart the server.");
      }
      if (usesStdio && this.isThread) guardProtocolStream();
      const handlers = await program.load();
      await runStartHooks(handlers, await program.configure(process.env, new Map(ownValues)));
      this.handlers = handlers;
      uplink.send({ type: "started" });
    } catch (error) {
      uplink.send({ type: "notStarted", error: pack(error) });
    }
  }

  private async run(request: RunMessage): Promise<void> {
    const { uplink, questions, tracing } = this;
    const caller = new RemoteCaller(request, uplink, questions);
    const call = new WorkerCall(request, this.find(request), caller, uplink, this.poll);
    this.call = call;
    this.pendingBefore = process.getActiveResourcesInfo();
    let ending: Ending;
    let isUncaught = false;
    try {
      if (this.strayAbort?.id === request.id) throw unpack(this.strayAbort.reason);
      const outcome = await new Promise<Outcome>((resolve, reject) => {
        this.rejectCall = (error) => {
          isUncaught = true;
          reject(error);
          call.abort(error);
        };
        const execute = () => this.origin.run(call.id, () => call.operation.execute(call));
        Promise.resolve(tracing && request.trace ? tracing.resume(request.trace, execute) : execute()).then(
          resolve,
          reject,
        );
      });
      // The server would refuse it too, unless middleware or paging makes it smaller, and should not have to hold it first.
      const isTooLarge = lengthOf(outcome) > call.maxResultBytes;
      if (isTooLarge && !call.operation.paging && this.handlers?.middleware.length === 0) throw new ResultTooLarge();
      ending = { type: "returned", outcome };
    } catch (error) {
      ending = { type: "threw", error: pack(error), chunks: call.chunks, isUncaught };
    }
    this.call = undefined;
    this.rejectCall = undefined;
    this.stopWatching?.();
    this.stopWatching = undefined;
    caller.isOver = true;
    questions.abandon();
    uplink.send(ending);
  }

  private find({ kind, key }: RunMessage): Operation {
    const catalogue = this.catalogues.get(kind) ?? new Catalogue(this.handlers as Handlers, kind as OperationKind);
    this.catalogues.set(kind, catalogue);
    return catalogue.find(key) as Operation;
  }

  private async stop(): Promise<void> {
    await this.activity;
    if (this.handlers) await runStopHooks(this.handlers, report);
    await this.tracing?.flush();
    process.exit(0);
  }
}
