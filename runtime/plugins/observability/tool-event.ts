import { UNKNOWN_KEY } from "../../protocol/calls.ts";
import type { EndedCall } from "../../protocol/contracts.ts";
import { asText } from "../../values/outcome.ts";

export interface ToolEvent {
  tool: string;
  status: "completed" | "failed" | "cancelled";
  durationMs: number;
  arguments?: unknown;
  result?: unknown;
}

/** A name that no tool has is the client's text, and does not belong in events or in the labels of metrics. */
export function isToolCall({ operation }: EndedCall): boolean {
  return operation.kind === "tool" && operation.key !== UNKNOWN_KEY;
}

export function toolEventOf(call: EndedCall, withPayloads: boolean): ToolEvent {
  const { operation, status, durationMs, outcome } = call;
  const event: ToolEvent = {
    tool: operation.name,
    status: status === "refused" ? "failed" : status,
    durationMs: Math.round(durationMs * 1000) / 1000,
  };
  if (!withPayloads) return event;
  // Refused arguments may hold keys that the tool does not declare.
  if (status !== "refused") event.arguments = call.arguments;
  if (outcome) {
    const { members, structured, isError } = asText(outcome);
    const structuredContent = structured && JSON.parse(structured);
    event.result = { ...JSON.parse(`{${members}}`), structuredContent, isError };
  }
  return event;
}
