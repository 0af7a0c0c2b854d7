import type { Change } from "../execute/call.ts";

/** What happens in one place and matters in others. Payloads are JSON, so that a relay can carry them. */
export interface Topics {
  change: Change;
  sessionEnded: { id: string };
  toolCall: { principalId: string | undefined; json: string };
}

type Listener = (payload: never) => void;

/** Carries published events to the other replicas, which `deliver` them. */
export interface Relay {
  /** Whether another replica listens to this topic. */
  isHeard(topic: keyof Topics): boolean;
  send(topic: keyof Topics, payload: unknown): void;
}

export class Bus {
  relay: Relay | undefined;
  private readonly listeners = new Map<string, Set<Listener>>();

  /** Returns the function that unsubscribes. */
  subscribe<Topic extends keyof Topics>(topic: Topic, listener: (payload: Topics[Topic]) => void): () => void {
    const listeners = this.listeners.get(topic) ?? new Set();
    this.listeners.set(topic, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  /** For a publisher whose payload costs something to make. */
  isHeard(topic: keyof Topics): boolean {
    return Boolean(this.listeners.get(topic)?.size || this.relay?.isHeard(topic));
  }

  publish<Topic extends keyof Topics>(topic: Topic, payload: Topics[Topic]): void {
    this.deliver(topic, payload);
    this.relay?.send(topic, payload);
  }

  deliver(topic: keyof Topics, payload: unknown): void {
    for (const listener of this.listeners.get(topic) ?? []) listener(payload as never);
  }
}
