import type { JsonRecord } from "../execute/call.ts";
import { isIdentifier } from "./json.ts";
import { MAX_CALLS_PER_CONNECTION } from "./limits.ts";

export const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;
export const HEADER_MISMATCH = -32020;
export const MISSING_CAPABILITY = -32021;
export const UNSUPPORTED_VERSION = -32022;
const REQUEST_CANCELLED = -32800;

/** A JSON-RPC error, with what HTTP adds to it. */
export class Fault {
  readonly code: number;
  readonly message: string;
  readonly status: number;
  readonly data: unknown;
  /** For an HTTP challenge: all the scopes that the operation needs. */
  neededScopes: string[] | undefined;

  constructor(code: number, message: string, status = 200, data?: unknown) {
    this.code = code;
    this.message = message;
    this.status = status;
    this.data = data;
  }

  toJSON(): JsonRecord {
    return { code: this.code, message: this.message, data: this.data };
  }

  /** An id that cannot be read is left out. */
  replyTo(id: unknown): string {
    return JSON.stringify({ jsonrpc: "2.0", id: isIdentifier(id) ? id : undefined, error: this });
  }
}

/** A refusal that MCP has no code for. Ours are -31000 less the HTTP status, outside the reserved range. */
export function refusal(status: number, message: string): Fault {
  return new Fault(-31_000 - status, message, status);
}

export function busy(reason: string): Fault {
  return refusal(503, `The server is busy: ${reason}. Try again later.`);
}

export function connectionFull(): Fault {
  return busy(`this connection is at its limit of ${MAX_CALLS_PER_CONNECTION} calls in flight`);
}

export function shortOfMemory(): Fault {
  return busy("it is short of memory");
}

export function shuttingDown(): Fault {
  return refusal(503, "The server is shutting down, and did not run this request.");
}

/** The answer that `$/cancelRequest` gives the call which it cancels. */
export function cancelled(): Fault {
  return new Fault(REQUEST_CANCELLED, "Request cancelled");
}

export function invalidRequest(message: string): Fault {
  return new Fault(INVALID_REQUEST, message, 400);
}

export function invalidParams(message: string): Fault {
  return new Fault(INVALID_PARAMS, message);
}

export function messageTooLarge(limit: number): Fault {
  return new Fault(INVALID_REQUEST, `The message is too large: the message limit is ${limit} bytes.`, 413);
}

export function stringParam(params: JsonRecord, name: string): string {
  const value = params[name];
  if (typeof value !== "string") throw invalidParams(`"${name}" must be a string.`);
  return value;
}
