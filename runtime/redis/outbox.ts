import type { Mesh } from "./mesh.ts";

const MAX_HELD = 10_000;
/** Time for the other replicas to reconnect too, since pub/sub keeps nothing for them. */
const REJOIN_MS = 2000;

type Send = () => Promise<unknown>;

/** Holds what could not be told while Redis was away, and tells it afterwards. */
export class Outbox {
  private readonly held = new Map<string, Send>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(mesh: Mesh) {
    mesh.onJoined.push(() => this.flushLater());
  }

  /** Never rejects. Of the messages about one `subject`, only the last is held. */
  async send(subject: string, send: Send): Promise<void> {
    this.held.delete(subject);
    try {
      await send();
    } catch {
      if (this.held.size < MAX_HELD) this.held.set(subject, send);
      if (this.timer === undefined) this.flushLater();
    }
  }

  private flushLater(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      for (const [subject, send] of [...this.held]) this.send(subject, send);
    }, REJOIN_MS).unref();
  }
}
