import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { messageTooLarge } from "../../protocol/errors.ts";
import type { BodyListener } from "../../transports/http/exchange.ts";
import { NodeExchange } from "../../transports/http/node-exchange.ts";
import type { Utf8 } from "../../values/contract.ts";

/** Of node:http or Express, or Fastify's wrapper of one. */
export type FrameworkRequest = (IncomingMessage | { raw: IncomingMessage }) & { body?: unknown; originalUrl?: string };
export type FrameworkResponse =
  ServerResponse | { raw: ServerResponse; hijack(): void; getHeaders(): OutgoingHttpHeaders };

/** A request that a web framework has seen first: it may have cut the path short, and read the body. */
export class FrameworkExchange extends NodeExchange {
  private readonly parsed: unknown;

  constructor(request: FrameworkRequest, response: FrameworkResponse) {
    super("raw" in request ? request.raw : request, "raw" in response ? response.raw : response, request.originalUrl);
    this.parsed = request.body;
    if (!("raw" in response)) return;
    // Fastify keeps the headers that its hooks have set to itself, and would also answer by itself.
    for (const [name, value] of Object.entries(response.getHeaders())) response.raw.setHeader(name, value ?? "");
    response.hijack();
  }

  /** Node has already told a client that waits for "100 Continue" to go on. */
  protected override sendContinue(): void {}

  /** A wrapper of the response, such as a cache or an adapter for AWS Lambda, may take any string for UTF-8. */
  protected override writeEncoded({ latin1, length }: Utf8): void {
    if (length === latin1.length) this.response.write(latin1, "latin1");
    else this.response.write(Buffer.from(latin1, "latin1"));
  }

  override readBody(limit: number, onBody: BodyListener): void {
    const body = this.bodyAlreadyRead();
    if (body === undefined) super.readBody(limit, onBody);
    else onBody(body, body.length > limit ? messageTooLarge(limit) : undefined);
  }

  private bodyAlreadyRead(): Uint8Array | undefined {
    const { request, parsed } = this;
    if (!request.readableDidRead && !request.readableEnded) return undefined;
    if (parsed instanceof Uint8Array) return parsed;
    if (typeof parsed === "string") return Buffer.from(parsed);
    if (!request.readableDidRead) return Buffer.alloc(0);
    if (parsed !== undefined && /[/+]json\b/i.test(this.header("content-type") ?? ""))
      return Buffer.from(JSON.stringify(parsed));
    throw new Error(
      "The request's body was read, and req.body does not hold it as JSON, text or bytes. Add the handler before the body parser.",
    );
  }
}
