// What a client is told when a call does not give its result.

import { ProtocolError, ToolError } from "../api/errors.ts";
import { Interrupted, messageOf, ResultTooLarge } from "../execute/errors.ts";
import { BrokenValue, type Outcome, Refusal } from "../values/contract.ts";
import { textBlock } from "../values/write.ts";
import { Fault, INTERNAL_ERROR, INVALID_PARAMS } from "./faults.ts";
import type { Job } from "./job.ts";
import { clip, randomToken } from "./json.ts";
import { exceedsBytes } from "./limits.ts";

/** Keeps a model from simply calling again. */
const EFFECTS_MAY_STAND = " The tool ran, and its effects may stand: check before you call it again.";

/** Escaped as JSON, a character takes at most this many bytes. */
const WIDEST_CHARACTER = 6;

/** A tool's own failure is a result that the model reads. Every other failure is a JSON-RPC error. */
export function describeFailure(job: Job, error: unknown): Outcome | Fault {
  const { operation, server } = job;
  if (error instanceof Fault) return error;
  if (error instanceof ProtocolError) return faultOf(job, error);
  for (const toFault of server.faultMakers) {
    const fault = toFault(job, error);
    if (fault) return fault;
  }
  const text = fitted(job, explain(job, error)) + (server.streamNote?.(job, error) ?? "");
  if (operation.kind !== "tool") return new Fault(error instanceof Refusal ? INVALID_PARAMS : INTERNAL_ERROR, text);
  return { members: textBlock(text), isError: true };
}

function explain({ operation, server, recipient, hasBegun }: Job, error: unknown): string {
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
  // The message of an unexpected error may hold a query, a path or a credential.
  const reference = randomToken().slice(0, 12);
  server.report(`${kind} ${name} failed (reference ${reference})`, error);
  return `Internal error (reference ${reference}). The server's log has the details.`;
}

function fitted(job: Job, text: string): string {
  return clip(text, Math.max(512, Math.floor(job.maxResultBytes / WIDEST_CHARACTER) - 64));
}

function faultOf(job: Job, { code, message, data }: ProtocolError): Fault {
  const fault = (kept?: unknown): Fault =>
    new Fault(Number.isSafeInteger(code) ? code : INTERNAL_ERROR, fitted(job, String(message)), 200, kept);
  try {
    if (!exceedsBytes(JSON.stringify(fault(data)), job.maxResultBytes)) return fault(data);
  } catch (error) {
    job.server.report("the data of a ProtocolError is not JSON", error);
  }
  return fault();
}
