import type { Writable } from "node:stream";
import type { Backlog } from "../protocol/memory.ts";
import type { Piece } from "../values/contract.ts";

/** The writing end of a connection or a stream. */
export interface Outlet {
  /** Roughly how many bytes the reader has yet to take. */
  readonly unreadBytes: number;
  /** Whether the reader is so far behind that what can be dropped must be. */
  readonly isFull: boolean;
  /** The pieces go out together, and may be too many to be arguments. Bytes are kept until the reader has them. */
  write(pieces: (Piece | Uint8Array)[]): void;
  /** A promise while the reader is behind. It also resolves if the reader goes. */
  drained(): Promise<void> | undefined;
}

/** Past this backlog a connection starts no more calls, and a generator waits. */
export const BEHIND_BYTES = 256 * 1024;
/** Past this backlog, what can be dropped is dropped. */
export const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;

export class WritableOutlet implements Outlet {
  private readonly sink: Writable;
  private readonly writePiece: (data: string | Uint8Array, encoding: BufferEncoding) => void;
  private readonly mostInHeap: number;
  private backlog: Backlog | undefined;
  private pendingDrain: Promise<void> | undefined;

  /** Up to `mostInHeap` bytes may wait for the reader as strings, which V8 frees far more cheaply than buffers. */
  constructor(stream: Writable, mostInHeap = BEHIND_BYTES) {
    this.mostInHeap = mostInHeap;
    this.sink = stream;
    // Bound now, since the guard of stdout replaces `write` next.
    this.writePiece = stream.write.bind(stream);
  }

  get unreadBytes(): number {
    return this.sink.destroyed ? 0 : this.sink.writableLength;
  }

  get isFull(): boolean {
    return this.unreadBytes > MAX_BACKLOG_BYTES || this.backlog?.isFull() === true;
  }

  /** Has the memory account count what the reader has yet to take. */
  countIn(backlog: Backlog): void {
    this.backlog = backlog;
    this.sink.on("drain", () => this.recount()).on("close", () => this.stopCounting());
  }

  write(pieces: (Piece | Uint8Array)[]): void {
    if (this.sink.destroyed || this.sink.writableEnded) return;
    // Node would hold a response's writes until the next tick, which a function that never yields would keep away.
    this.sink.cork();
    for (const piece of pieces) {
      if (typeof piece === "string") this.writePiece(this.encode(piece), "utf8");
      else if ("latin1" in piece) this.writePiece(this.encode(piece.latin1, "latin1"), "latin1");
      else this.writePiece(piece, "utf8");
    }
    this.sink.uncork();
    this.recount();
  }

  /** The rest of a long backlog waits as bytes, outside the heap. */
  encode(text: string, encoding?: BufferEncoding): string | Buffer {
    return this.sink.writableLength + text.length > this.mostInHeap ? Buffer.from(text, encoding) : text;
  }

  /** To be called after a write that went past `write`. A backlog too small to cause a "drain" is not counted. */
  recount(): void {
    this.backlog?.resize(this.sink.writableNeedDrain ? this.unreadBytes : 0);
  }

  private stopCounting(): void {
    this.backlog?.resize(0);
    this.backlog = undefined;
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
