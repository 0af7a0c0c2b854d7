import type { CallKind } from "../api/hooks.ts";
import type { JsonRecord } from "../execute/call.ts";
import { Operation } from "../execute/operation.ts";
import { Refusal } from "../values/contract.ts";
import type { Exchange } from "./exchange.ts";
import { busy, type Fault, invalidParams } from "./faults.ts";
import { Job } from "./job.ts";
import { clip, isRecord } from "./json.ts";
import { MAX_RUNNING_CALLS } from "./limits.ts";
import { requireScopes } from "./scopes.ts";

/** The one way from a request to user code: every check that a call must pass, in order. */
export function startCall(exchange: Exchange, operation: Operation, input: JsonRecord, uri?: string): void {
  const { server } = exchange;
  const job = new Job(server, exchange, operation, input, uri);
  try {
    requireScopes(job.principal, operation.scopes);
    // A retry goes on with its first job. This one is only there to record a refusal.
    if (exchange.revision.isModern && isRetry(exchange.params)) {
      if (server.resume === undefined) throw unknownRequestState();
      server.resume(exchange);
      return;
    }
    if (server.jobs.size >= MAX_RUNNING_CALLS) throw busy(`it is at its limit of ${MAX_RUNNING_CALLS} running calls`);
    for (const guard of server.guards) guard(job);
    const accepted = operation.accept(input);
    if (accepted instanceof Refusal) {
      job.refuse(accepted);
      return;
    }
    job.arguments = accepted as JsonRecord;
    if (operation.task !== undefined && server.startTask?.(job, exchange)) return;
  } catch (reason) {
    job.refuse(reason);
    return;
  }
  // A generator with no reader could go on for ever.
  if (operation.isGenerator) exchange.endsWithChannel = true;
  job.run(operation.timeoutMs ?? server.settings.timeoutMs);
}

function isRetry({ requestState, inputResponses }: JsonRecord): boolean {
  if (inputResponses !== undefined && !isRecord(inputResponses))
    throw invalidParams('"inputResponses" must be an object.');
  return requestState !== undefined;
}

export function unknownRequestState(): Fault {
  return invalidParams("The requestState is unknown or has expired. The call was not run again.");
}

/** The key of an operation that stands for a name which the server does not have. */
export const UNKNOWN_KEY = "";

/** Refuses a request that names no operation, or names one wrongly, as a call: the audit log has those too. */
export function refuseCall(exchange: Exchange, kind: CallKind, name: string, fault: Fault): void {
  const refuse = (): never => {
    throw fault;
  };
  const operation = new Operation(kind, UNKNOWN_KEY, { name: clip(name, 128), accept: refuse, execute: refuse });
  new Job(exchange.server, exchange, operation, {}).refuse(fault);
}
