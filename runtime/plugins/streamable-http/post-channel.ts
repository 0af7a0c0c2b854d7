import type { Principal } from "../../api/context.ts";
import type { App } from "../../app/app.ts";
import type { JsonRecord } from "../../execute/call.ts";
import type { CheckMirrored } from "../../execute/operation.ts";
import type { Channel } from "../../protocol/channel.ts";
import type { RpcError } from "../../protocol/errors.ts";
import type { Peer } from "../../protocol/peer.ts";
import type { Reply } from "../../protocol/reply.ts";
import { acceptsOnlyStream, acceptsStream, asksForStream, EventStream } from "../../transports/http/event-stream.ts";
import { type HttpExchange, JSON_TYPE, queryOf } from "../../transports/http/exchange.ts";
import { respondWithError } from "../../transports/http/respond.ts";
import { atEndOfTurn } from "../../transports/turn.ts";
import { verifyHeaders } from "./mirrored-headers.ts";
import type { Session } from "./sessions.ts";

/** How long a call may be silent before its stream opens. Till then, a failure can still have its own HTTP status. */
const SILENCE_MS = 10_000;
/** The same where the stream can be resumed. A client can come back only once it has an event's id. */
const RESUMABLE_SILENCE_MS = 2000;

/** A call's stream that outlasts its connection. */
export interface ResumableStream extends Pick<EventStream, "offer" | "drained" | "finish"> {
  disconnect(): void;
  /** Calls the listener if the client goes and does not come back. */
  whenLost(listener: () => void): void;
}

export interface Resumption {
  /** Takes over the stream that a POST has just opened. `isSilent` if it has no message to begin with. */
  keep(
    session: Session,
    http: HttpExchange,
    stream: EventStream,
    requestId: string | number | undefined,
    isSilent: boolean,
  ): ResumableStream;
  /** Answers a GET. Returns false if the id is not from a call's stream. */
  resume(session: Session, http: HttpExchange, lastEventId: string): boolean;
}

/** What the transport has read from a POST before it is dispatched. */
export interface Posted {
  peer: Peer;
  declaredVersion: string | undefined;
  /** Undefined for anything but a single request. */
  requestId: string | number | undefined;
  /** Present if the message belongs to a session, and the server can resume. */
  resumption: Resumption | undefined;
}

/** The response to one POST: JSON, unless something has to go out ahead of the reply or the reply is slow. */
export class PostChannel implements Channel {
  readonly peer: Peer;
  readonly principal: Principal | undefined;
  readonly query: string | undefined;
  readonly declaredVersion: string | undefined;
  /** Called before a successful reply, while headers can still be set. */
  beforeResult: (() => void) | undefined;
  private readonly app: App;
  readonly http: HttpExchange;
  private readonly posted: Posted;
  private stream: EventStream | ResumableStream | undefined;
  private resumable: ResumableStream | undefined;
  private lossListeners: (() => void)[] | undefined;
  private silence: ReturnType<typeof setTimeout> | undefined;
  private isAnswered = false;

  constructor(app: App, http: HttpExchange, posted: Posted) {
    this.app = app;
    this.http = http;
    this.peer = posted.peer;
    this.principal = http.principal;
    this.query = queryOf(http);
    this.declaredVersion = posted.declaredVersion;
    this.posted = posted;
  }

  get canSend(): boolean {
    return acceptsStream(this.http);
  }

  /** Called after the message is dispatched. Clients and proxies give up on a response that sends nothing. */
  limitSilence(): void {
    if (this.isAnswered) return;
    if (this.app.platform.keepsState) atEndOfTurn(PostChannel.timeSilence, this);
    else PostChannel.timeSilence(this);
  }

  private static timeSilence(channel: PostChannel): void {
    if (channel.isAnswered || channel.stream !== undefined) return;
    channel.silence = setTimeout(breakSilence, channel.posted.resumption ? RESUMABLE_SILENCE_MS : SILENCE_MS, channel);
  }

  openSilently(): void {
    // Every MCP client reads streams, and one that names its revision is not plain JSON-RPC.
    if (this.declaredVersion !== undefined || asksForStream(this.http)) this.open(true);
  }

  send(text: string): boolean {
    return this.open(false)?.offer(text) === true;
  }

  drained(): Promise<void> | undefined {
    return this.stream?.drained();
  }

  disconnect(): void {
    if (!this.posted.resumption || !this.peer.revision.hasPolling || this.app.server.isDraining) return;
    this.openSilently();
    this.resumable?.disconnect();
  }

  reply(text: Reply | undefined, rpcError?: RpcError): void {
    const { http, stream } = this;
    this.isAnswered = true;
    if (this.silence !== undefined) clearTimeout(this.silence);
    if (stream !== undefined) {
      stream.finish(text);
    } else if (rpcError !== undefined && (rpcError.status !== 200 || text === undefined || !acceptsOnlyStream(http))) {
      respondWithError(http, this.app.site, rpcError, text);
    } else if (text !== undefined) {
      if (rpcError === undefined) this.beforeResult?.();
      if (acceptsOnlyStream(http) && !http.isClosed) new EventStream(http).finish(text);
      else http.respond(200, text, JSON_TYPE);
    } else if (this.posted.requestId !== undefined && this.canSend && !http.isClosed) {
      // A cancelled request gets no answer, and an empty stream is the way to give none.
      http.openStream().end();
    } else {
      http.respond(202);
    }
  }

  verify(method: string, params: JsonRecord, version: string): void {
    verifyHeaders(this.http, method, params, version);
  }

  verifyArguments(check: CheckMirrored, input: unknown): void {
    check(input, this.http);
  }

  whenLost(listener: () => void): void {
    if (this.posted.resumption === undefined) this.http.onClose(listener);
    else if (this.resumable !== undefined) this.resumable.whenLost(listener);
    else {
      this.lossListeners ??= [];
      this.lossListeners.push(listener);
      this.http.onClose(() => this.resumable === undefined && listener());
    }
  }

  /** Undefined if the client has gone before it opened, or takes no stream. */
  private open(isSilent: boolean): EventStream | ResumableStream | undefined {
    const { http, posted } = this;
    if (this.stream !== undefined || http.isClosed || !this.canSend) return this.stream;
    const stream = new EventStream(http);
    this.resumable = posted.resumption?.keep(this.peer as Session, http, stream, posted.requestId, isSilent);
    for (const listener of this.lossListeners ?? []) this.resumable?.whenLost(listener);
    this.stream = this.resumable ?? stream;
    return this.stream;
  }
}

function breakSilence(channel: PostChannel): void {
  channel.openSilently();
}
