import type { Principal } from "../../api/context.ts";
import type { Call, JsonRecord } from "../../execute/call.ts";
import { CHUNKS_REPORTED_SINGLY } from "../../execute/generating.ts";
import type { Operation } from "../../execute/operation.ts";
import type { Order } from "../messages.ts";
import { unpack } from "../packing.ts";
import type { RemoteCaller } from "./caller.ts";
import type { Uplink } from "./uplink.ts";

/** A call, as the function in a worker sees it. */
export class WorkerCall implements Call {
  readonly id: number;
  readonly operation: Operation;
  readonly arguments: JsonRecord;
  readonly uri: string | undefined;
  readonly principal: Principal | undefined;
  readonly meta: JsonRecord;
  readonly locals: JsonRecord = {};
  readonly caller: RemoteCaller;
  readonly maxResultBytes: number;
  hasBegun = true;
  reportsProgress = false;
  private readonly uplink: Uplink;
  private readonly poll: () => void;
  private lazyController: AbortController | undefined;
  private count = 0;
  private countTimer: NodeJS.Timeout | undefined;

  /** `poll` handles the server's messages that have come, without waiting for the event loop. */
  constructor(order: Order, operation: Operation, caller: RemoteCaller, uplink: Uplink, poll: () => void) {
    this.id = order.id;
    this.operation = operation;
    [this.arguments, this.meta] = JSON.parse(order.input);
    this.uri = order.uri;
    const { principal, claims } = order;
    this.principal = principal && claims ? { ...principal, claims: unpack(claims) as JsonRecord } : principal;
    this.maxResultBytes = order.maxResultBytes;
    this.caller = caller;
    this.uplink = uplink;
    this.poll = () => caller.isOver || poll();
    // Read as undefined, a tenant or a transaction that middleware left would give a wrong result.
    for (const key of order.locals) Object.defineProperty(this.locals, key, { get: () => refuseLocal(key) });
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get chunks(): number {
    return this.count;
  }

  /** The server needs the count for a timeout or a crash. Chunks that are streamed, it counts itself. */
  set chunks(count: number) {
    this.count = count;
    if (this.caller.wantsChunks) return;
    if (count <= CHUNKS_REPORTED_SINGLY) this.sendCount();
    else this.countTimer ??= setTimeout(() => this.sendCount());
  }

  abort(reason: unknown): void {
    this.controller.abort(reason);
  }

  private get controller(): AbortController {
    this.lazyController ??= pollingController(this.poll);
    return this.lazyController;
  }

  private sendCount(): void {
    this.countTimer = undefined;
    if (!this.caller.isOver) this.uplink.send({ type: "collected", chunks: this.count });
  }
}

/** Its signal looks for news when it is read, so that a loop which never yields can still stop by itself. */
function pollingController(poll: () => void): AbortController {
  const controller = new AbortController();
  const { signal } = controller;
  let isPolling = false;
  const isAborted = (): boolean => {
    if (!isPolling) {
      isPolling = true;
      poll();
      isPolling = false;
    }
    return Reflect.get(AbortSignal.prototype, "aborted", signal);
  };
  const throwIfAborted = (): void => {
    if (isAborted()) throw signal.reason;
  };
  Object.defineProperties(signal, { aborted: { get: isAborted }, throwIfAborted: { value: throwIfAborted } });
  return controller;
}

function refuseLocal(key: string): never {
  throw new Error(`locals.${key} was set by middleware on the main thread, and a worker cannot read it.`);
}
