import type { Principal } from "../../api/context.ts";
import type { RequestSource } from "../../execute/http-request.ts";
import type { RpcError } from "../../protocol/errors.ts";
import type { MemoryAccount } from "../../protocol/memory.ts";
import type { Reply } from "../../protocol/reply.ts";
import type { Piece } from "../../values/contract.ts";
import type { Outlet } from "../outlet.ts";

/** What a token was found to be worth. */
export interface Grant {
  readonly principal: Principal;
  /** Calls `onEnd` when the token stops being good. Returns the function that stops watching. */
  watch(onEnd: () => void): () => void;
}

/** Gets a whole body or, as soon as one is over its limit or there is no room for it, what has come and the refusal. */
export type BodyListener = (bytes: Uint8Array, refusal?: RpcError) => void;

export interface ResponseStream extends Outlet {
  /** The last pieces go out together with the end. */
  end(last?: Piece[]): void;
  /** Drops the connection, with whatever has not been sent. */
  destroy(): void;
}

/** One request and its response. Routes see only this, so that they run on Node and behind `fetch` alike. */
export interface HttpExchange extends RequestSource {
  readonly method: string;
  /** The path and the query. */
  readonly target: string;
  /** Such as "1.1", where the platform tells it. */
  readonly httpVersion?: string;
  /** Of the connection, where the platform tells it. */
  readonly address: string | undefined;
  /** The path of its route, set by the router. It is without any base path of the app that holds the server. */
  path: string;
  /** Set by the router before the route runs, unless the app that holds the server has signed the caller in. */
  grant: Grant | undefined;
  /** Counts a body that is partly received, and a response that is partly sent. The router sets it. */
  memory?: MemoryAccount;
  readonly principal: Principal | undefined;
  /** Whether the client has gone, or the response is complete. */
  readonly isClosed: boolean;
  /** `name` is in lower case. */
  header(name: string): string | undefined;
  setResponseHeader(name: string, value: string | string[]): void;
  readBody(limit: number, onBody: BodyListener): void;
  respond(status: number, body?: Reply, contentType?: string): void;
  /** Begins a response, by default one of server-sent events. */
  openStream(status?: number, headers?: Record<string, string>): ResponseStream;
  /** Calls the listener once the client has gone or the response is complete: at once if that is past. */
  onClose(listener: () => void): void;
}

/** Answers a request, now or later. A thrown `RpcError` is its answer. */
export type Route = (http: HttpExchange) => void;

/** An IPv4 client of an IPv6 socket shows as `::ffff:1.2.3.4`. */
export function plainAddress(address: string | undefined): string | undefined {
  return address?.replace(/^::ffff:(?=\d+\.)/, "");
}

export function queryOf({ target }: HttpExchange): string | undefined {
  const start = target.indexOf("?");
  return start < 0 ? undefined : target.slice(start + 1);
}

export const JSON_TYPE = "application/json";
export const TEXT_TYPE = "text/plain; charset=utf-8";
export const STREAM_HEADERS = {
  "Content-Type": "text/event-stream",
  "Cache-Control": "no-cache, no-transform",
  "X-Accel-Buffering": "no",
};
