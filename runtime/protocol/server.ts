import type { Principal } from "../api/context.ts";
import type { Caller, JsonRecord } from "../execute/call.ts";
import { Catalogue } from "../execute/catalogue.ts";
import type { Execute } from "../execute/operation.ts";
import type { Handlers, Program } from "../execute/program.ts";
import { Bus } from "./bus.ts";
import type { EndedCall, Journal, ServerSettings } from "./contracts.ts";
import type { Exchange } from "./exchange.ts";
import { busy, type Fault } from "./faults.ts";
import type { Job } from "./job.ts";
import { membersOf } from "./json.ts";
import { MAX_OPEN_STREAMS, SMALL_MESSAGE } from "./limits.ts";
import { eraHasMethod, modernEnding, type Revision, SERVER_INFO_KEY } from "./revisions.ts";
import { createOwner } from "./scopes.ts";

/** Answers a request, now or later. A thrown `Fault` is its answer. */
export type Method = (exchange: Exchange) => void;

/** Writes an error where the operator reads it. */
export type Report = (label: string, error: unknown) => void;

/** What all clients of one server share, and the places where optional parts hook in. */
export class Server {
  readonly program: Program;
  readonly handlers: Handlers;
  readonly settings: ServerSettings;
  readonly report: Report;
  readonly owner: Principal;
  readonly tools: Catalogue;
  /** The `_meta` member that every modern result carries. */
  readonly infoMember: string;
  /** The `modernEnding` of nearly every result. */
  readonly usualEnding: string;
  readonly bus = new Bus();
  readonly capabilities: JsonRecord = {};
  readonly modernMethods = new Map<string, Method>();
  readonly legacyMethods = new Map<string, Method>();

  /** Calls that wait for something. */
  readonly jobs = new Set<Job>();
  /** For each open stream, the function that ends it. */
  readonly openStreams = new Set<() => void>();
  /** The length of each queue of calls that wait for their turn, by name. */
  readonly queues = new Map<string, () => number>();
  /** Set when the server takes no new requests. */
  isDraining = false;
  /** The length of the messages whose requests are open or wait their turn. */
  heldLength = 0;
  /** Set by a host whose platform can tell. */
  isShortOfMemory = (): boolean => false;

  /** Runs an admitted call. Parts wrap it. */
  run: Execute = (call) => {
    call.hasBegun = true;
    return call.operation.execute(call);
  };
  /** Each may refuse a call by throwing a `Fault`. */
  readonly guards: ((job: Job) => void)[] = [];
  /** Each may know an error as one that is answered with a JSON-RPC error. */
  readonly faultMakers: ((job: Job, error: unknown) => Fault | undefined)[] = [];
  readonly observers: ((call: EndedCall) => void)[] = [];
  /** Whether anything wants the duration of a call. Reading the clock twice is a fifth of a quick one. */
  isTimed = (): boolean => false;
  /** Milliseconds since some moment. */
  now = (): number => performance.now();
  /** Called when the server begins to stop. */
  readonly stopListeners: (() => void)[] = [];
  journal: Journal | undefined;
  createCaller: ((job: Job) => Caller) | undefined;
  /** Ends the text of a failure with what became of a generator's chunks. */
  streamNote: ((job: Job, error: unknown) => string) | undefined;
  /** Rewrites a result's members for a revision before 2025-06-18. Absent where results hold only text. */
  downgrade: ((members: string, revision: Revision) => string) | undefined;
  /** Continues the suspended call that a request's `requestState` names. */
  resume: Method | undefined;
  /** Takes over an admitted call of a `@task` tool. Returns false to have it run inline. */
  startTask: ((job: Job, exchange: Exchange) => boolean) | undefined;
  /** Of the URIs that a client lists, those of resources whose changes it may hear of. */
  watchable: ((uris: unknown, principal: Principal | undefined) => Set<string>) | undefined;

  constructor(program: Program, handlers: Handlers, settings: ServerSettings, report: Report) {
    this.program = program;
    this.handlers = handlers;
    this.settings = settings;
    this.report = report;
    this.owner = createOwner(program.scopes);
    this.tools = new Catalogue(handlers, "tool");
    this.infoMember = membersOf({ [SERVER_INFO_KEY]: { name: program.name, version: program.version } });
    this.usualEnding = modernEnding(this.infoMember);
  }

  handle(name: string, method: Method): void {
    if (eraHasMethod(true, name)) this.modernMethods.set(name, method);
    if (eraHasMethod(false, name)) this.legacyMethods.set(name, method);
  }

  /** The heap alone would not do as a sign, since it stays full of garbage after the requests have ended. */
  lacksMemoryFor(text: string): boolean {
    return text.length > SMALL_MESSAGE && this.heldLength > this.settings.maxMessage && this.isShortOfMemory();
  }

  /** Throws if there is no room for another stream. */
  admitStream(): void {
    if (this.openStreams.size >= MAX_OPEN_STREAMS) throw busy(`it is at its limit of ${MAX_OPEN_STREAMS} open streams`);
  }
}

/** An optional part that needs only the protocol layer. */
export interface ProtocolHost {
  readonly server: Server;
}
