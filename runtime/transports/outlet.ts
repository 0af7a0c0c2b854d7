import type { Writable } from "node:stream";

/** The writing end of a connection or a stream. */
export interface Outlet {
  /** Roughly how many bytes the reader has yet to take. */
  readonly unreadBytes: number;
  write(text: string): void;
  /** A promise while the reader is behind. It also resolves if the reader goes. */
  drained(): Promise<void> | undefined;
}

/** Past this backlog a connection starts no more calls, and a generator waits. */
export const BEHIND_BYTES = 256 * 1024;
/** Past this backlog, what can be dropped is dropped. */
export const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;

export class WritableOutlet implements Outlet {
  private readonly sink: Writable;
  private readonly writeText: (text: string) => void;
  private pendingDrain: Promise<void> | undefined;

  constructor(stream: Writable) {
    this.sink = stream;
    // Bound now, since the guard of stdout replaces `write` next.
    this.writeText = stream.write.bind(stream);
  }

  get unreadBytes(): number {
    return this.sink.destroyed ? 0 : this.sink.writableLength;
  }

  write(text: string): void {
    if (!this.sink.destroyed && !this.sink.writableEnded) this.writeText(text);
  }

  drained(): Promise<void> | undefined {
    if (this.unreadBytes <= BEHIND_BYTES) return undefined;
    this.pendingDrain ??= new Promise((resolve) => {
      const finish = (): void => {
        this.sink.off("drain", finish).off("close", finish);
        this.pendingDrain = undefined;
        resolve();
      };
      this.sink.on("drain", finish).on("close", finish);
    });
    return this.pendingDrain;
  }
}
