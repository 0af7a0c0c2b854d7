import type { Principal } from "../../api/context.ts";
import type { RequestData } from "../../execute/http-request.ts";
import { messageTooLarge } from "../../protocol/errors.ts";
import { type Backlog, type MemoryAccount, SMALL_BYTES } from "../../protocol/memory.ts";
import { EncodedReply, type Reply } from "../../protocol/reply.ts";
import type { Piece } from "../../values/contract.ts";
import { NO_BYTES } from "../gather.ts";
import { BEHIND_BYTES, MAX_BACKLOG_BYTES } from "../outlet.ts";
import { PartialBody } from "./body.ts";
import {
  type BodyListener,
  type Grant,
  type HttpExchange,
  plainAddress,
  type ResponseStream,
  STREAM_HEADERS,
} from "./exchange.ts";

type ResponseParts = [
  body: string | Uint8Array<ArrayBuffer> | ReadableStream | undefined,
  status: number,
  headers: Record<string, string>,
];

/** Nearly every request has the URL of the one before it. */
let latestUrl: URL | undefined;

/** A request of the web platform. */
export class WebExchange implements HttpExchange {
  readonly method: string;
  readonly target: string;
  readonly response: Promise<Response>;
  readonly address: string | undefined;
  path = "";
  grant: Grant | undefined;
  memory: MemoryAccount | undefined;
  private readonly request: Request;
  private readonly onStream: (() => void) | undefined;
  private readonly host: string;
  /** Those that were set one by one. Most responses have none, and `Headers` is slow to make. */
  private headers: Headers | undefined;
  /** Undefined until the client is watched. */
  private closeListeners: (() => void)[] | undefined;
  private isOver = false;
  private resolve!: (parts: ResponseParts) => void;

  /** `onStream` is called if the response turns out to be a stream. */
  constructor(request: Request, address: string | undefined, onStream?: () => void) {
    const url = latestUrl?.href === request.url ? latestUrl : new URL(request.url);
    latestUrl = url;
    this.method = request.method;
    this.target = url.pathname + url.search;
    this.address = plainAddress(address);
    this.host = url.host;
    this.request = request;
    this.onStream = onStream;
    // A cancellation answers from another request, and workerd takes a Response only from the one that it is for.
    this.response = new Promise<ResponseParts>((resolve) => {
      this.resolve = resolve;
    }).then((parts) => this.responseOf(parts));
  }

  get isClosed(): boolean {
    this.watchClient();
    return this.isOver;
  }

  /** Put off until something asks, since a signal is slow to make. */
  watchClient(): void {
    if (this.isOver || this.closeListeners !== undefined) return;
    const { signal } = this.request;
    this.closeListeners = [];
    this.isOver = signal.aborted;
    signal.addEventListener("abort", () => this.close());
  }

  get principal(): Principal | undefined {
    return this.grant?.principal;
  }

  describe(): RequestData {
    return { url: this.request.url, headers: [...this.request.headers], address: this.address };
  }

  header(name: string): string | undefined {
    return this.request.headers.get(name) ?? (name === "host" ? this.host : undefined);
  }

  setResponseHeader(name: string, value: string | string[]): void {
    this.headers ??= new Headers();
    this.headers.delete(name);
    for (const one of [value].flat()) this.headers.append(name, one);
  }

  readBody(limit: number, onBody: BodyListener): void {
    if (this.request.bodyUsed)
      throw new Error("The request's body was already read. Pass a clone of the request to whatever reads it first.");
    const length = Number(this.header("content-length") ?? Number.NaN);
    if (length > limit) {
      onBody(NO_BYTES, messageTooLarge(limit));
      return;
    }
    const body = new PartialBody(this, limit);
    // A stream costs more than a quick call. The platform holds a body to its length, unless something has decoded it.
    const isShort = length <= SMALL_BYTES && this.header("content-encoding") === undefined;
    const reading = isShort ? this.request.arrayBuffer() : readInto(body, this.request);
    reading.then(
      (whole) => {
        if (whole) body.add(new Uint8Array(whole));
        onBody(body.take(), body.refusal);
      },
      () => this.respond(400),
    );
  }

  respond(status: number, body?: Reply, contentType?: string): void {
    const headers: Record<string, string> = body === undefined ? {} : { "Content-Type": contentType as string };
    this.resolve([typeof body === "object" ? body.toBytes() : body, status, headers]);
    this.close();
  }

  openStream(status = 200, headers: Record<string, string> = STREAM_HEADERS): ResponseStream {
    this.onStream?.();
    const stream = new WebResponseStream(this.memory?.backlog(this.principal), () => this.close());
    this.resolve([stream.body, status, { ...headers }]);
    this.onClose(() => stream.end());
    return stream;
  }

  onClose(listener: () => void): void {
    if (this.isClosed) listener();
    else this.closeListeners?.push(listener);
  }

  private responseOf([body, status, given]: ResponseParts): Response {
    const { headers } = this;
    if (headers) for (const [name, value] of Object.entries(given)) headers.set(name, value);
    return new Response(body, { status, headers: headers ?? given });
  }

  private close(): void {
    this.isOver = true;
    for (const listener of this.closeListeners?.splice(0) ?? []) listener();
  }
}

/** Stops at the first piece that is refused. */
async function readInto(body: PartialBody, request: Request): Promise<undefined> {
  for await (const piece of request.body ?? []) if (!body.add(piece)) break;
}

class WebResponseStream implements ResponseStream {
  readonly body: ReadableStream<Uint8Array>;
  private readonly encoder = new TextEncoder();
  private readonly backlog: Backlog | undefined;
  private readonly onClose: () => void;
  private readonly waiters: (() => void)[] = [];
  /** Undefined once the stream is over. */
  private controller: ReadableStreamDefaultController<Uint8Array> | undefined;

  constructor(backlog: Backlog | undefined, onClose: () => void) {
    this.backlog = backlog;
    this.onClose = onClose;
    this.body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.controller = controller;
        },
        pull: () => this.wake(),
        cancel: () => this.finish(),
      },
      { highWaterMark: BEHIND_BYTES, size: (chunk) => chunk.length },
    );
  }

  get unreadBytes(): number {
    return BEHIND_BYTES - (this.controller?.desiredSize ?? BEHIND_BYTES);
  }

  get isFull(): boolean {
    return this.unreadBytes > MAX_BACKLOG_BYTES || this.backlog?.isFull() === true;
  }

  write(pieces: (Piece | Uint8Array)[]): void {
    for (const piece of pieces) {
      if (typeof piece === "string") this.controller?.enqueue(this.encoder.encode(piece));
      else this.controller?.enqueue("latin1" in piece ? new EncodedReply([piece]).toBytes() : piece);
    }
    this.backlog?.resize(this.unreadBytes);
  }

  drained(): Promise<void> | undefined {
    return this.unreadBytes > BEHIND_BYTES ? new Promise((resolve) => this.waiters.push(resolve)) : undefined;
  }

  end(last: Piece[] = []): void {
    this.write(last);
    this.controller?.close();
    this.finish();
  }

  destroy(): void {
    this.controller?.error(new Error("The reader is too far behind."));
    this.finish();
  }

  private wake(): void {
    this.backlog?.resize(this.unreadBytes);
    for (const resolve of this.waiters.splice(0)) resolve();
  }

  private finish(): void {
    this.controller = undefined;
    this.wake();
    this.onClose();
  }
}
