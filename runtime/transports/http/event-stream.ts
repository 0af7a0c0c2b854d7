import { randomToken } from "../../protocol/json.ts";
import type { Reply } from "../../protocol/reply.ts";
import type { Revision } from "../../protocol/revisions.ts";
import type { Server } from "../../protocol/server.ts";
import type { Piece } from "../../values/contract.ts";
import type { HttpExchange, ResponseStream } from "./exchange.ts";

/** Proxies close a connection that stays silent for much longer. */
const HEARTBEAT_MS = 15_000;
const ACCEPTS_STREAM = /text\/event-stream|text\/\*|\*\/\*/i;
const NAMES_STREAM = /text\/event-stream/i;
const ACCEPTS_JSON = /application\/(?:json|\*)|\*\/\*/i;

export function acceptsStream(http: HttpExchange): boolean {
  return ACCEPTS_STREAM.test(http.header("accept") ?? "*/*");
}

/** A wildcard is what `curl` and `fetch` send unasked, so it does not show that the client can read a stream. */
export function asksForStream(http: HttpExchange): boolean {
  return NAMES_STREAM.test(http.header("accept") ?? "");
}

export function acceptsOnlyStream(http: HttpExchange): boolean {
  return !ACCEPTS_JSON.test(http.header("accept") ?? "*/*") && acceptsStream(http);
}

/**
 * A response of server-sent events. Once it has carried a message, it ends when its token does. Until then it only
 * stands in for a slow response, which a call that has begun is owed.
 */
export class EventStream {
  isOpen = true;
  private readonly sink: ResponseStream;
  private readonly http: HttpExchange;
  private unwatch: (() => void) | undefined;

  constructor(http: HttpExchange) {
    const stream = http.openStream();
    const heartbeat = setInterval(() => stream.unreadBytes === 0 && stream.write([": keep-alive\n\n"]), HEARTBEAT_MS);
    this.http = http;
    this.sink = stream;
    http.onClose(() => {
      this.isOpen = false;
      clearInterval(heartbeat);
      this.unwatch?.();
    });
  }

  get unreadBytes(): number {
    return this.sink.unreadBytes;
  }

  get isFull(): boolean {
    return this.sink.isFull;
  }

  endWithToken(): void {
    if (this.isOpen) this.unwatch ??= this.http.grant?.watch(() => this.end());
  }

  /** `data` is one line. */
  write(data: Reply, event = "message", id?: string): void {
    if (this.isOpen) this.sink.write(eventOf(data, event, id));
  }

  /** Gives the client an id to come back with, and says after how long. */
  prime(id: string, revision: Revision, retryMs: number): void {
    // Older clients take an empty event for a faulty message. A ping means nothing in every revision.
    const data = revision.hasPolling ? "" : `{"jsonrpc":"2.0","id":"${randomToken()}","method":"ping"}`;
    if (this.isOpen) this.sink.write([`id: ${id}\nretry: ${retryMs}\ndata: ${data}\n\n`]);
  }

  /** Writes unless the reader is gone or too far behind. */
  offer(data: string, id?: string): boolean {
    const hasRoom = this.isOpen && !this.isFull;
    this.endWithToken();
    if (hasRoom) this.write(data, "message", id);
    return hasRoom;
  }

  /** Writes, or drops a reader that is too far behind, so that it knows that it has missed something. */
  writeOrDrop(data: string, event?: string): boolean {
    if (this.isFull) {
      this.isOpen = false;
      this.sink.destroy();
    }
    this.write(data, event);
    return this.isOpen;
  }

  drained(): Promise<void> | undefined {
    return this.sink.drained();
  }

  /** Ends the stream with a reply, if there is one. */
  finish(data: Reply | undefined, id?: string): void {
    if (this.isOpen) this.sink.end(data === undefined ? [] : eventOf(data, "message", id));
    this.isOpen = false;
  }

  end(): void {
    this.finish(undefined);
  }
}

function eventOf(data: Reply, event: string, id: string | undefined): Piece[] {
  const fields = `${id === undefined ? "" : `id: ${id}\n`}event: ${event}\ndata: `;
  return typeof data === "string" ? [`${fields}${data}\n\n`] : [fields, ...data.pieces, "\n\n"];
}

/** Opens a stream that belongs to no request. It counts toward the limit, and `finish` ends it when the server stops. */
export function openLastingStream(
  server: Server,
  http: HttpExchange,
  finish = (stream: EventStream): void => stream.end(),
): EventStream {
  const release = server.openStream(http.principal, () => finish(stream));
  const stream = new EventStream(http);
  stream.endWithToken();
  http.onClose(release);
  return stream;
}
