// What a client is told when a call does not give its result.

import { ProtocolError, ToolError } from "../api/errors.ts";
import { declareCapabilities } from "../execute/capabilities.ts";
import { Interrupted, MissingCapability, messageOf, ResourceNotFound, ResultTooLarge } from "../execute/errors.ts";
import type { Call } from "../execute/operation.ts";
import { withoutSecrets } from "../execute/secrets.ts";
import { BrokenValue, type Outcome, Refusal } from "../values/contract.ts";
import { textBlock } from "../values/write.ts";
import type { Recipient } from "./contracts.ts";
import { INTERNAL_ERROR, INVALID_PARAMS, MISSING_CAPABILITY, RpcError, resourceNotFound } from "./errors.ts";
import { clip, randomToken } from "./json.ts";
import { exceedsBytes } from "./limits.ts";
import type { Server } from "./server.ts";

/** Keeps a model from simply calling again. */
const EFFECTS_MAY_STAND = " The tool ran, and its effects may stand: check before you call it again.";

const USE_STREAMING = ' Use streaming: send a progressToken and _meta["nbmcp/stream"]: true.';

/** Escaped as JSON, a character takes at most this many bytes. */
const WIDEST_CHARACTER = 6;

interface FailedCall extends Call {
  readonly server: Server;
  readonly recipient: Recipient;
}

/** A tool's own failure is a result that the model reads. Every other failure is a JSON-RPC error. */
export function describeFailure(call: FailedCall, error: unknown): Outcome | RpcError {
  const { operation, recipient } = call;
  if (error instanceof RpcError) return error;
  if (error instanceof ProtocolError) return rpcErrorOf(call, error);
  if (error instanceof ResourceNotFound) return resourceNotFound(call.uri ?? "", recipient.revision);
  if (error instanceof MissingCapability && recipient.revision.isModern) {
    const requiredCapabilities = declareCapabilities(error.capabilities);
    return new RpcError(MISSING_CAPABILITY, error.message, 400, { requiredCapabilities });
  }
  const text = fitted(call, explain(call, error)) + describeChunks(call, error);
  if (operation.kind !== "tool") return new RpcError(error instanceof Refusal ? INVALID_PARAMS : INTERNAL_ERROR, text);
  return { members: textBlock(text), isError: true, isBare: true };
}

function explain({ operation, server, recipient, hasBegun }: FailedCall, error: unknown): string {
  const { kind, name } = operation;
  const effects = kind !== "tool" ? "" : hasBegun ? EFFECTS_MAY_STAND : " The tool did not run.";
  if (error instanceof Refusal) return `Invalid arguments for ${name}: ${error.message}`;
  if (error instanceof ToolError) return messageOf(error);
  if (error instanceof Interrupted) return error.message + effects;
  if (error instanceof BrokenValue) return `The result of ${name} is not valid: ${error.message}.${effects}`;
  if (error instanceof ResultTooLarge) {
    return `The result is over the message limit of ${server.settings.maxMessage} bytes.${effects}`;
  }
  if (recipient.isLocal || server.settings.exposeErrors) {
    server.report(`${kind} ${name} failed`, error);
    return messageOf(error);
  }
  return maskError(server, `${kind} ${name}`, error);
}

/** Logs an unexpected error, and gives the text that stands for it: its message may hold a query, a path or a credential. */
export function maskError(server: Server, subject: string, error: unknown): string {
  const reference = randomToken().slice(0, 12);
  server.report(`${subject} failed (reference ${reference})`, error);
  return `Internal error (reference ${reference}). The server's log has the details.`;
}

/** What became of the chunks that a generator yielded before it failed. */
function describeChunks(call: FailedCall, error: unknown): string {
  if (!call.operation.isGenerator || !call.hasBegun) return "";
  const count = `${call.chunks} chunk${call.chunks === 1 ? "" : "s"}`;
  const advice = error instanceof ResultTooLarge ? USE_STREAMING : "";
  return call.caller.wantsChunks
    ? `\n${count} went out before this.`
    : `${advice}\nIt came after ${count}, of which none went out.`;
}

function fitted(call: FailedCall, text: string): string {
  return clip(withoutSecrets(text), Math.max(512, Math.floor(call.maxResultBytes / WIDEST_CHARACTER) - 64));
}

function rpcErrorOf(call: FailedCall, { code, message, data }: ProtocolError): RpcError {
  const rpcError = (kept?: unknown): RpcError =>
    new RpcError(Number.isSafeInteger(code) ? code : INTERNAL_ERROR, fitted(call, String(message)), 200, kept);
  try {
    if (!exceedsBytes(JSON.stringify(rpcError(data)), call.maxResultBytes)) return rpcError(data);
  } catch (error) {
    call.server.report("the data of a ProtocolError is not JSON", error);
  }
  return rpcError();
}
