import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import type { Principal } from "../../api/context.ts";
import type { RequestData } from "../../execute/http-request.ts";
import { messageTooLarge } from "../../protocol/errors.ts";
import { type MemoryAccount, SMALL_BYTES } from "../../protocol/memory.ts";
import type { Reply } from "../../protocol/reply.ts";
import type { Piece, Utf8 } from "../../values/contract.ts";
import { NO_BYTES } from "../gather.ts";
import { BEHIND_BYTES, WritableOutlet } from "../outlet.ts";
import { atEndOfTurn } from "../turn.ts";
import { PartialBody } from "./body.ts";
import {
  type BodyListener,
  type Grant,
  type HttpExchange,
  plainAddress,
  type ResponseStream,
  STREAM_HEADERS,
} from "./exchange.ts";

/** Above the 60 s that load balancers keep an idle connection, so that they close it first. */
export const KEEP_ALIVE_MS = 75_000;
/** A client that takes nothing of its response for this long is dropped. It spans several heartbeats. */
const STALLED_READER_MS = 60_000;

function send([response, body]: [ServerResponse, string]): void {
  if (response.destroyed || response.writableEnded) return;
  // `end(body)` would add an empty piece, and take Node's slower way for several.
  response.cork();
  response.write(body);
  response.uncork();
  response.end();
}

/** A request of node:http. */
export class NodeExchange implements HttpExchange {
  readonly method: string;
  readonly target: string;
  readonly request: IncomingMessage;
  path = "";
  grant: Grant | undefined;
  memory: MemoryAccount | undefined;
  readonly response: ServerResponse;
  private readonly headers: IncomingHttpHeaders;

  constructor(request: IncomingMessage, response: ServerResponse, target = request.url as string) {
    this.method = request.method as string;
    // A target may be a whole URL, whose host then counts in place of the header. RFC 9112, section 3.2.2.
    const url = target[0] !== "/" && URL.canParse(target) ? new URL(target) : undefined;
    this.target = url === undefined ? target : url.pathname + url.search;
    this.request = request;
    this.response = response;
    this.headers = url === undefined ? request.headers : { ...request.headers, host: url.host };
  }

  get principal(): Principal | undefined {
    return this.grant?.principal;
  }

  get isClosed(): boolean {
    return this.response.closed || this.request.socket.destroyed;
  }

  get httpVersion(): string {
    return this.request.httpVersion;
  }

  get address(): string | undefined {
    return plainAddress(this.request.socket.remoteAddress);
  }

  describe(): RequestData {
    const { headers, target } = this;
    const scheme = "encrypted" in this.request.socket ? "https" : "http";
    const named = `${scheme}://${headers.host ?? headers[":authority"] ?? "localhost"}`;
    const origin = URL.canParse(named) ? new URL(named).origin : `${scheme}://localhost`;
    return {
      url: target.startsWith("/")
        ? origin + target
        : URL.canParse(target, origin)
          ? new URL(target, origin).href
          : origin,
      // HTTP/2's pseudo-headers begin with a colon.
      headers: Object.entries(headers).flatMap(([name, value = []]) =>
        name.startsWith(":") ? [] : [value].flat().map((one): [string, string] => [name, one]),
      ),
      address: this.address,
    };
  }

  header(name: string): string | undefined {
    return this.headers[name] as string | undefined;
  }

  setResponseHeader(name: string, value: string | string[]): void {
    if (!this.response.headersSent) this.response.setHeader(name, value);
  }

  readBody(limit: number, onBody: BodyListener): void {
    const { request } = this;
    // Node discards the rest of a body that nobody reads, so the connection goes on.
    if (Number(this.headers["content-length"]) > limit) {
      onBody(NO_BYTES, messageTooLarge(limit));
      return;
    }
    this.sendContinue();
    const body = new PartialBody(this, limit);
    request.on("data", (chunk: Buffer) => body.refusal || body.add(chunk) || onBody(body.take(), body.refusal));
    request.on("end", () => body.refusal || onBody(body.take()));
  }

  protected sendContinue(): void {
    // Node has refused any other expectation, and HTTP/1.0 has none.
    if (this.headers.expect && this.request.httpVersion === "1.1") this.response.writeContinue();
  }

  respond(status: number, body?: Reply, contentType?: string): void {
    const { response } = this;
    if (response.headersSent) return;
    if (body === undefined) {
      response.statusCode = status;
      response.end();
    } else if (typeof body !== "string" && body.length <= BEHIND_BYTES) {
      response.writeHead(status, ["Content-Type", contentType as string, "Content-Length", body.length]);
      response.cork();
      for (const piece of body.pieces) {
        if (typeof piece === "string") response.write(piece);
        else this.writeEncoded(piece);
      }
      response.end();
      if (response.writableLength > 0) this.awaitReader(body.length);
    } else if (typeof body === "string" && body.length < SMALL_BYTES) {
      response.writeHead(status, ["Content-Type", contentType as string, "Content-Length", Buffer.byteLength(body)]);
      atEndOfTurn(send, [response, body]);
    } else {
      // Encoded once, instead of once to count it and once to send it.
      const bytes = typeof body === "string" ? Buffer.from(body) : body.toBytes();
      response.writeHead(status, ["Content-Type", contentType as string, "Content-Length", bytes.length]);
      response.end(bytes);
      if (response.writableLength > 0) this.awaitReader(bytes.length);
    }
  }

  protected writeEncoded({ latin1 }: Utf8): void {
    this.response.write(latin1, "latin1");
  }

  openStream(status = 200, headers: Record<string, string> = STREAM_HEADERS): ResponseStream {
    const { response } = this;
    response.setTimeout(STALLED_READER_MS);
    response.writeHead(status, headers);
    const stream = new NodeResponseStream(response);
    if (this.memory && !this.isClosed) stream.countIn(this.memory.backlog(this.principal));
    return stream;
  }

  onClose(listener: () => void): void {
    if (this.isClosed) listener();
    else this.response.setMaxListeners(0).on("close", listener);
  }

  private awaitReader(bytes: number): void {
    const backlog = this.memory?.backlog(this.principal);
    this.response.setTimeout(STALLED_READER_MS);
    backlog?.resize(bytes);
    this.onClose(() => backlog?.resize(0));
  }
}

class NodeResponseStream extends WritableOutlet implements ResponseStream {
  private readonly response: ServerResponse;
  private hasWritten = false;

  constructor(response: ServerResponse) {
    super(response);
    this.response = response;
    // Most streams open for a message, with which their headers then share a write.
    process.nextTick(() => this.hasWritten || response.destroyed || response.flushHeaders());
  }

  override write(pieces: (Piece | Uint8Array)[]): void {
    this.hasWritten = true;
    super.write(pieces);
  }

  end(last: Piece[] = []): void {
    const { socket } = this.response;
    socket?.cork();
    this.write(last);
    this.response.end();
    socket?.uncork();
  }

  destroy(): void {
    this.response.destroy();
  }
}
