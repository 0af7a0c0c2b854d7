import type { Piece, Utf8 } from "../values/contract.ts";
import { byteLength, isAscii, joinPieces } from "../values/outcome.ts";

/** To copy so many bytes takes less time than to write them as several pieces. */
const MOST_JOINED = 16 * 1024;
/** The same for each piece, where there are many. */
const MOST_JOINED_EACH = 1024;

function joined(pieces: Piece[]): Utf8 {
  const whole = { latin1: "", length: 0 };
  for (const piece of pieces) {
    whole.length += piece.length;
    if (typeof piece !== "string") whole.latin1 += piece.latin1;
    else whole.latin1 += isAscii(piece) ? piece : Buffer.from(piece).toString("latin1");
  }
  return whole;
}

/** A reply of which the long pieces are UTF-8 already. */
export class EncodedReply {
  readonly pieces: Piece[];
  /** In bytes. */
  readonly length: number;

  constructor(pieces: Piece[]) {
    this.length = byteLength(pieces);
    this.pieces = this.length > Math.max(MOST_JOINED, MOST_JOINED_EACH * pieces.length) ? pieces : [joined(pieces)];
  }

  /** For a transport that takes a message in one piece. */
  toBytes(): Buffer<ArrayBuffer> {
    const bytes = Buffer.allocUnsafeSlow(this.length);
    let at = 0;
    for (const piece of this.pieces)
      at += typeof piece === "string" ? bytes.write(piece, at) : bytes.write(piece.latin1, at, "latin1");
    return bytes;
  }

  toString(): string {
    return joinPieces(this.pieces);
  }
}

export type Reply = string | EncodedReply;
