import type { Principal } from "../api/context.ts";
import { type Grant, type Http, type ResponseStream, STREAM_HEADERS } from "../transports/http/http.ts";
import { allowSilence, type Platform } from "./platform.ts";
import { WebResponseStream } from "./response-stream.ts";

/** It spans several heartbeats, so only a reader that takes nothing is dropped. */
const STALLED_READER_SECONDS = 60;

/** A request of the web platform. */
export class FetchHttp implements Http {
  readonly method: string;
  readonly target: string;
  readonly response: Promise<Response>;
  grant: Grant | undefined;
  isClosed: boolean;
  private readonly request: Request;
  private readonly platform: Platform | undefined;
  private readonly host: string;
  private readonly headers = new Headers();
  private readonly closeListeners: (() => void)[] = [];
  private resolve!: (parts: [body: string | ReadableStream | undefined, status: number]) => void;

  constructor(request: Request, platform: Platform | undefined) {
    const url = new URL(request.url);
    this.method = request.method;
    this.target = url.pathname + url.search;
    this.host = url.host;
    this.request = request;
    this.platform = platform;
    // A cancellation answers from another request, and workerd takes a Response only from the one that it is for.
    this.response = new Promise<Parameters<typeof this.resolve>[0]>((resolve) => {
      this.resolve = resolve;
    }).then(([body, status]) => new Response(body, { status, headers: this.headers }));
    this.isClosed = request.signal.aborted;
    request.signal.addEventListener("abort", () => this.close());
  }

  get principal(): Principal | undefined {
    return this.grant?.principal;
  }

  header(name: string): string | undefined {
    return this.request.headers.get(name) ?? (name === "host" ? this.host : undefined);
  }

  setResponseHeader(name: string, value: string): void {
    this.headers.set(name, value);
  }

  readBody(limit: number, onBody: (text: string | undefined) => void): void {
    if (Number(this.header("content-length")) > limit) onBody(undefined);
    else readWithin(this.request, limit).then(onBody, () => this.respond(400));
  }

  respond(status: number, body?: string, contentType?: string): void {
    if (body !== undefined) this.headers.set("Content-Type", contentType as string);
    this.resolve([body, status]);
    this.close();
  }

  openStream(): ResponseStream {
    allowSilence(this.request, this.platform, STALLED_READER_SECONDS);
    const stream = new WebResponseStream(() => this.close());
    for (const [name, value] of Object.entries(STREAM_HEADERS)) this.headers.set(name, value);
    this.resolve([stream.body, 200]);
    this.onClose(() => stream.end());
    return stream;
  }

  onClose(listener: () => void): void {
    if (this.isClosed) listener();
    else this.closeListeners.push(listener);
  }

  private close(): void {
    this.isClosed = true;
    for (const listener of this.closeListeners.splice(0)) listener();
  }
}

async function readWithin({ body }: Request, limit: number): Promise<string | undefined> {
  const decoder = new TextDecoder();
  let text = "";
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > limit) return undefined;
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}
