import type { Piece } from "../values/contract.ts";
import { decode } from "../values/outcome.ts";

/** A reply of which the long pieces are UTF-8 already. */
export class EncodedReply {
  readonly pieces: Piece[];
  /** In bytes. */
  readonly length: number;

  constructor(pieces: Piece[]) {
    this.pieces = pieces;
    this.length = 0;
    for (const piece of pieces)
      this.length += typeof piece === "string" ? Buffer.byteLength(piece) : piece.latin1.length;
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
    return this.pieces.map((piece) => (typeof piece === "string" ? piece : decode(piece))).join("");
  }
}

export type Reply = string | EncodedReply;
