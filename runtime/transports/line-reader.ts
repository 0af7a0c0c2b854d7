import { messageTooLarge, type RpcError, shortOfMemory } from "../protocol/errors.ts";
import type { Hold } from "../protocol/memory.ts";
import { type MessageScanner, scanMessage } from "../protocol/parse.ts";
import { borrowed, gather, NO_BYTES, textOf } from "./gather.ts";

const NEWLINE = 0x0a;
/** How long the refusal of an oversized line waits for that line's id. */
const ID_WAIT_MS = 1000;

export interface LineListener {
  line(text: string): void;
  /** A line is over the limit, or there is no room for it. The rest of it is skipped. */
  refused(rpcError: RpcError, id: unknown): void;
}

/** Cuts bytes into lines, and never holds more than `limit` of one. */
export class LineReader {
  private readonly limit: number;
  private readonly listener: LineListener;
  private readonly memory: Hold;
  private bytes = NO_BYTES;
  private size = 0;
  /** Why the line in progress is skipped, if it is. */
  private refusal: RpcError | undefined;
  /** Present from the moment that a line is skipped until its refusal is sent. */
  private scanner: MessageScanner | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(limit: number, memory: Hold, listener: LineListener) {
    this.limit = limit;
    this.memory = memory;
    this.listener = listener;
  }

  get isMidLine(): boolean {
    return this.size > 0;
  }

  read(chunk: Buffer): void {
    const last = chunk.lastIndexOf(NEWLINE);
    let start = 0;
    // A read within the limit holds no line over it, so its whole lines are decoded at once.
    while (start <= last && (this.size > 0 || last - start > this.limit)) {
      const end = chunk.indexOf(NEWLINE, start);
      this.hold(chunk.subarray(start, end), borrowed);
      this.endLine();
      start = end + 1;
    }
    if (start <= last) {
      const text = chunk.toString("utf8", start, last + 1);
      for (let from = 0, to = text.indexOf("\n"); to >= 0; from = to + 1, to = text.indexOf("\n", from)) {
        this.emit(text.slice(from, to));
      }
    }
    if (last + 1 < chunk.length) this.hold(chunk.subarray(last + 1));
  }

  /** Ends the line in progress. The last line of the input needs no newline. */
  endLine(): void {
    const { bytes, size } = this;
    this.forgetBytes();
    this.size = 0;
    if (this.refusal) this.refuse();
    else this.emit(textOf(bytes, size));
    this.refusal = undefined;
  }

  private emit(text: string): void {
    if (text[0] === "{" || text.trim() !== "") this.listener.line(text);
  }

  private hold(piece: Buffer, allocate?: typeof borrowed): void {
    const { bytes, size } = this;
    this.size += piece.length;
    if (this.refusal === undefined) {
      const isWithinLimit = this.size <= this.limit;
      if (isWithinLimit && this.memory.tryRead(this.size)) {
        this.bytes = gather(bytes, size, piece, allocate);
        return;
      }
      this.refusal = isWithinLimit ? shortOfMemory() : messageTooLarge(this.limit);
      this.forgetBytes();
      this.scanner = scanMessage(textOf(bytes, size));
      this.timer = setTimeout(() => this.refuse(), ID_WAIT_MS);
    }
    this.scanner?.read(piece.toString());
    if (this.scanner?.id !== undefined) this.refuse();
  }

  private forgetBytes(): void {
    this.bytes = NO_BYTES;
    this.memory.grow(-this.memory.bytes);
  }

  private refuse(): void {
    const { scanner, refusal } = this;
    clearTimeout(this.timer);
    this.scanner = undefined;
    if (scanner && refusal) this.listener.refused(refusal, scanner.id);
  }
}
