import type { Readable } from "node:stream";
import { Unreadable } from "../protocol/parse.ts";
import type { Reply } from "../protocol/reply.ts";
import type { Server } from "../protocol/server.ts";
import type { Piece } from "../values/contract.ts";
import { Connection, FLUSH_LENGTH, type Wire } from "./connection.ts";
import { LineReader } from "./line-reader.ts";
import { BEHIND_BYTES, type WritableOutlet } from "./outlet.ts";
import { atEndOfTurn } from "./turn.ts";

/** Short replies are made of many small strings, which are joined fastest while they are still in the cache. */
const SHORT_MESSAGE = 1024;

/** Newline-delimited JSON with the server's owner, as on stdio and the Unix socket. */
export class LineConnection implements Wire {
  readonly connection: Connection;
  readonly reader: LineReader;
  private readonly input: Readable;
  private readonly outlet: WritableOutlet;
  /** What waits to be written: these pieces, which have this length in all, and then this text. */
  private readonly pieces: Piece[] = [];
  private piecesLength = 0;
  private unwritten = "";
  private isFlushDue = false;

  constructor(server: Server, input: Readable, outlet: WritableOutlet) {
    const connection = new Connection(server, this);
    this.input = input;
    this.outlet = outlet;
    this.connection = connection;
    outlet.countIn(server.memory.backlog(server.owner, true));
    const partial = server.memory.hold(server.owner);
    input.on("close", () => partial.release());
    this.reader = new LineReader(server.settings.maxMessage, partial, {
      line: (text) => connection.receive(text),
      refused: (rpcError, id) => connection.take(new Unreadable(rpcError, id), ""),
    });
    input.on("data", (chunk: Buffer) => {
      // Earlier replies must not wait for what this read starts. Its own go out in one write.
      this.flush();
      this.isFlushDue = true;
      this.reader.read(chunk);
      this.finishTurn();
    });
  }

  get unreadBytes(): number {
    return this.outlet.unreadBytes;
  }

  get isFull(): boolean {
    return this.outlet.isFull;
  }

  get isBusy(): boolean {
    return this.connection.owesReplies || this.unwritten !== "" || this.unreadBytes > 0;
  }

  writeMessage(message: Reply, isUrgent: boolean): void {
    const isShort = message.length <= SHORT_MESSAGE;
    if (typeof message === "string" && (isShort || this.unwritten.length + message.length <= FLUSH_LENGTH)) {
      this.unwritten += `${message}\n`;
    } else {
      // Long texts are not joined, which would copy them.
      this.pieces.push(this.unwritten);
      for (const piece of typeof message === "string" ? [message] : message.pieces) this.pieces.push(piece);
      this.piecesLength += this.unwritten.length + message.length;
      this.unwritten = "\n";
    }
    if (isUrgent || this.unwritten.length > FLUSH_LENGTH || this.piecesLength > BEHIND_BYTES) {
      this.flush();
    } else if (!this.isFlushDue) {
      this.isFlushDue = true;
      atEndOfTurn(this.finishTurn, undefined);
    }
  }

  drained(): Promise<void> | undefined {
    return this.outlet.drained();
  }

  pause(): void {
    this.input.pause();
  }

  resume(): void {
    this.input.resume();
  }

  flush(): void {
    const text = this.unwritten;
    this.unwritten = "";
    if (this.piecesLength > 0) {
      this.piecesLength = 0;
      this.outlet.write([...this.pieces.splice(0), text]);
    } else if (text !== "") this.outlet.write([text]);
  }

  private readonly finishTurn = (): void => {
    this.isFlushDue = false;
    this.flush();
  };
}
