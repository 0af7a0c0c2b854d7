// Messages that start no work and get no reply: answers to our questions, cancellations, other notifications.

import type { JsonRecord } from "../execute/call.ts";
import { isRecord } from "./json.ts";
import type { Peer } from "./peer.ts";

export function isSignal(message: unknown): message is JsonRecord {
  if (!isRecord(message)) return false;
  const { id, method } = message;
  if (method === undefined) return "result" in message || "error" in message;
  return (
    id === undefined && typeof method === "string" && (method.startsWith("notifications/") || method.startsWith("$/"))
  );
}

export function takeSignal(peer: Peer, message: JsonRecord): void {
  if (message.method === undefined) peer.questions?.get(message.id)?.answer(message);
  else if (message.method === "notifications/initialized") peer.isInitialized = true;
  const cancellation = readCancellation(message);
  if (cancellation === undefined) return;
  for (const request of peer.requests ?? [])
    if (cancellation.names(request.id)) request.cancel(cancellation.isAnswered);
}

export interface Cancellation {
  names(id: unknown): boolean;
  isAnswered: boolean;
}

export function readCancellation({ method, params }: JsonRecord): Cancellation | undefined {
  if (!isRecord(params)) return undefined;
  if (method === "notifications/cancelled") {
    return { names: (id) => id !== undefined && id === params.requestId, isAnswered: false };
  }
  if (method === "$/cancelRequest") {
    return {
      names: (id) => id !== undefined && (id === params.id || JSON.stringify(id) === params.id),
      isAnswered: true,
    };
  }
  return undefined;
}
