// Makes and reads an `Outcome`, whichever form it has.

import type { EncodedOutcome, Outcome, Piece, TextOutcome, Utf8 } from "./contract.ts";

export function byteLength(pieces: Piece[]): number {
  let bytes = 0;
  for (const piece of pieces) bytes += typeof piece === "string" ? Buffer.byteLength(piece) : piece.latin1.length;
  return bytes;
}

export function encodedOutcome(members: Piece[], structured?: Piece[], textLength = 0): EncodedOutcome {
  const shownLength = structured?.reduce((sum, piece) => sum + piece.length, 0) ?? textLength;
  const bytes = byteLength(members) + byteLength(structured ?? []);
  return { encoded: { members, structured }, bytes, shownLength, isBare: true };
}

/** Whether a text is its own UTF-8, on a platform that can send it as that. */
export function isAscii(text: string): boolean {
  return globalThis.Buffer?.byteLength(text) === text.length;
}

export const asciiPiece = (text: string): Utf8 => ({ latin1: text, length: text.length });

/** Its length, in characters or in bytes. */
export function lengthOf(outcome: Outcome): number {
  return outcome.encoded ? outcome.bytes : outcome.members.length + (outcome.structured?.length ?? 0);
}

export function joinPieces(pieces: Piece[]): string {
  const texts = pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    return piece.length === piece.latin1.length ? piece.latin1 : Buffer.from(piece.latin1, "latin1").toString();
  });
  return texts.join("");
}

export function structuredText(outcome: Outcome): string | undefined {
  return outcome.encoded ? outcome.encoded.structured && joinPieces(outcome.encoded.structured) : outcome.structured;
}

/** For whatever reads a result or changes it. */
export function asText(outcome: Outcome): TextOutcome {
  if (outcome.encoded === undefined) return outcome;
  const { encoded, meta, isError, isBare } = outcome;
  return { members: joinPieces(encoded.members), structured: structuredText(outcome), meta, isError, isBare };
}
