import type { Principal } from "../api/context.ts";
import type { JsonRecord } from "../execute/call.ts";
import { NameMap } from "../execute/name-map.ts";
import type { Program } from "../execute/program.ts";
import { Bus } from "./bus.ts";
import type { Environment, ServerSettings, Tracer } from "./contracts.ts";
import { busy, shortOfMemory } from "./errors.ts";
import type { Exchange, Responder } from "./exchange.ts";
import { membersOf } from "./json.ts";
import { MAX_OPEN_STREAMS } from "./limits.ts";
import { MemoryAccount } from "./memory.ts";
import type { Peer } from "./peer.ts";
import { type Holder, Quota } from "./quota.ts";
import { eraHasMethod, modernEnding, SERVER_INFO_KEY } from "./revisions.ts";
import { createOwner } from "./scopes.ts";

/** Answers a request, now or later. A thrown `RpcError` is its answer. */
export type Method = (exchange: Exchange) => void;

/** Room for what a reply adds to an outcome. */
const ENVELOPE_BYTES = 160;
/** What an open stream takes, with its socket and its timers. */
const STREAM_BYTES = 8 * 1024;

/** The state that all clients of one server share. */
export class Server implements Responder {
  readonly program: Program;
  readonly settings: ServerSettings;
  readonly report: Environment["report"];
  readonly now: Environment["now"];
  readonly sha256: Environment["sha256"];
  readonly memory: MemoryAccount;
  readonly owner: Principal;
  readonly infoMember: string;
  readonly usualEnding: string;
  readonly maxResultBytes: number;
  readonly bus = new Bus();
  readonly capabilities: JsonRecord = {};
  /** For each open stream, the function that ends it. */
  readonly openStreams = new Set<() => void>();
  /** Set when the server is told to stop. It still serves the requests that reach it. */
  isDraining = false;
  /** Set when it takes no more requests. */
  isClosed = false;
  private connectedTracer: Tracer | undefined;
  private readonly streams = new Quota(MAX_OPEN_STREAMS);
  private readonly modernMethods = new NameMap<Method>();
  private readonly legacyMethods = new NameMap<Method>();

  constructor(program: Program, settings: ServerSettings, environment: Environment) {
    this.program = program;
    this.settings = settings;
    this.report = environment.report;
    this.now = environment.now;
    this.sha256 = environment.sha256;
    this.memory = new MemoryAccount(settings, environment.memory);
    this.owner = createOwner(program.scopes);
    this.infoMember = membersOf({ [SERVER_INFO_KEY]: { name: program.name, version: program.version } });
    this.usualEnding = modernEnding(this.infoMember);
    this.maxResultBytes = settings.maxMessage - ENVELOPE_BYTES - this.infoMember.length;
  }

  get tracer(): Tracer | undefined {
    return this.connectedTracer;
  }

  traceWith(tracer: Tracer | undefined): void {
    this.connectedTracer = tracer;
  }

  /** Serves a method in each era that has it. */
  addMethod(name: string, method: Method): void {
    if (eraHasMethod(true, name)) this.modernMethods.add(name, method);
    if (eraHasMethod(false, name)) this.legacyMethods.add(name, method);
  }

  /** A lasting connection has no port to find closed, so a stopping server ends its input, and refuses the rest. */
  refuses(peer: Peer): boolean {
    return this.isDraining && (this.isClosed || !peer.canAnswer);
  }

  findMethod(name: string, isModern: boolean): Method | undefined {
    return (isModern ? this.modernMethods : this.legacyMethods).get(name);
  }

  /** Throws if the principal has no room for another stream. */
  admitStream(holder: Holder): void {
    if (!this.streams.admits(holder)) throw busy(`it is at its limit of ${MAX_OPEN_STREAMS} open streams`);
    if (!this.memory.hasRoom(holder, STREAM_BYTES)) throw shortOfMemory();
  }

  /** Admits a stream, which `end` ends when the server stops. Returns the function to call once it has ended. */
  openStream(holder: Holder, end: () => void): () => void {
    this.admitStream(holder);
    const hold = this.memory.hold(holder, STREAM_BYTES);
    this.streams.add(holder, 1);
    this.openStreams.add(end);
    return () => {
      if (!this.openStreams.delete(end)) return;
      this.streams.add(holder, -1);
      hold.release();
    };
  }
}
