import { httpError, PARSE_ERROR, type RpcError, toRpcError } from "../../protocol/errors.ts";
import { quote } from "../../protocol/json.ts";
import { parseMessage, scanMessage, Unreadable } from "../../protocol/parse.ts";
import type { Reply } from "../../protocol/reply.ts";
import { nullsUnknownId } from "../../protocol/revisions.ts";
import { textOf } from "../gather.ts";
import { type HttpExchange, JSON_TYPE } from "./exchange.ts";
import type { Site } from "./site.ts";

/** How much of an oversized body is searched for the message's id. */
const BEGINNING_BYTES = 4096;

/** What comes before a token in the Authorization header. */
export const BEARER = /^Bearer +(?=\S)/i;

export function setChallenge(http: HttpExchange, site: Site, error: string | undefined, needed?: string[]): void {
  const given = Object.assign({}, ...site.challenges.map((challenge) => challenge(http, needed)));
  const pairs = Object.entries({ ...given, error, scope: given.scope ?? needed?.join(" ") })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  http.setResponseHeader("WWW-Authenticate", `Bearer ${pairs.join(", ") || 'realm="mcp"'}`);
}

/** Sends an error's status and headers. `text` is absent where a notification was refused. */
export function respondWithError(http: HttpExchange, site: Site, rpcError: RpcError, text: Reply | undefined): void {
  if (rpcError.status === 429 || rpcError.status === 503) http.setResponseHeader("Retry-After", "1");
  if (rpcError.status === 401) {
    site.unauthorized++;
    setChallenge(http, site, BEARER.test(http.header("authorization") ?? "") ? "invalid_token" : undefined);
  }
  if (rpcError.neededScopes) setChallenge(http, site, "insufficient_scope", rpcError.neededScopes);
  http.respond(text === undefined && rpcError.status === 200 ? 202 : rpcError.status, text, JSON_TYPE);
}

/** Answers with what a route threw. */
export function refuseRequest(http: HttpExchange, site: Site, thrown: unknown, id?: unknown): void {
  const rpcError = toRpcError(site.server, thrown);
  if (http.method === "POST") site.server.tracer?.refused(http, rpcError);
  respondWithError(http, site, rpcError, rpcError.replyTo(id, nullsUnknownId(http.header("mcp-protocol-version"))));
}

/** Reads a body within the message limit, and answers with whatever `handle` throws. */
export function readBytes(http: HttpExchange, site: Site, handle: (bytes: Uint8Array) => void): void {
  const { maxMessage } = site.server.settings;
  http.readBody(maxMessage, (bytes, refusal) => {
    try {
      if (refusal === undefined) handle(bytes);
      else refuseRequest(http, site, refusal, scanMessage(textOf(bytes.subarray(0, BEGINNING_BYTES))).id);
    } catch (thrown) {
      refuseRequest(http, site, thrown);
    }
  });
}

export function readMessage(http: HttpExchange, site: Site, handle: (http: HttpExchange, text: string) => void): void {
  readBytes(http, site, (bytes) => {
    const text = textOf(bytes);
    const refusal = site.server.memory.refusalToRead(http.principal, text) ?? refusalOfEncoding(http, text);
    if (refusal === undefined) handle(http, text);
    else refuseRequest(http, site, refusal, scanMessage(text).id);
  });
}

/** The header alone does not settle it: a web framework's body parser decodes the body, and leaves the header. */
function refusalOfEncoding(http: HttpExchange, text: string): RpcError | undefined {
  const encoding = http.header("content-encoding");
  if (encoding === undefined || encoding.toLowerCase() === "identity") return undefined;
  const parsed = parseMessage(text);
  if (!(parsed instanceof Unreadable) || parsed.rpcError.code !== PARSE_ERROR) return undefined;
  http.setResponseHeader("Accept-Encoding", "identity");
  return httpError(415, `The Content-Encoding ${quote(encoding)} is not supported. Send the body uncompressed.`);
}
