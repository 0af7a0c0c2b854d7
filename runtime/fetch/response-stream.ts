import type { ResponseStream } from "../transports/http/http.ts";
import { BEHIND_BYTES } from "../transports/outlet.ts";

export class WebResponseStream implements ResponseStream {
  readonly body: ReadableStream<Uint8Array>;
  private readonly encoder = new TextEncoder();
  private readonly onClose: () => void;
  private readonly waiters: (() => void)[] = [];
  /** Undefined once the stream is over. */
  private controller: ReadableStreamDefaultController<Uint8Array> | undefined;

  constructor(onClose: () => void) {
    this.onClose = onClose;
    this.body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.controller = controller;
        },
        pull: () => this.wake(),
        cancel: () => this.finish(),
      },
      { highWaterMark: BEHIND_BYTES, size: (chunk) => chunk.length },
    );
  }

  get unreadBytes(): number {
    return BEHIND_BYTES - (this.controller?.desiredSize ?? BEHIND_BYTES);
  }

  write(text: string): void {
    this.controller?.enqueue(this.encoder.encode(text));
  }

  drained(): Promise<void> | undefined {
    return this.unreadBytes > BEHIND_BYTES ? new Promise((resolve) => this.waiters.push(resolve)) : undefined;
  }

  end(): void {
    this.controller?.close();
    this.finish();
  }

  destroy(): void {
    this.controller?.error(new Error("The reader is too far behind."));
    this.finish();
  }

  private wake(): void {
    for (const resolve of this.waiters.splice(0)) resolve();
  }

  private finish(): void {
    this.controller = undefined;
    this.wake();
    this.onClose();
  }
}
