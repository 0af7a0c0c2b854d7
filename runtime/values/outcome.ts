// Makes and reads an `Outcome`, whichever form it has.

import type { EncodedOutcome, Outcome, Piece, TextOutcome } from "./contract.ts";

export function byteLength(pieces: Piece[]): number {
  let bytes = 0;
  for (const piece of pieces) bytes += typeof piece === "string" ? Buffer.byteLength(piece) : piece.latin1.length;
  return bytes;
}

export function encodedOutcome(members: Piece[], structured: Piece[], isBare: boolean | undefined): EncodedOutcome {
  let structuredLength = 0;
  for (const piece of structured) structuredLength += piece.length;
  const bytes = byteLength(members) + byteLength(structured);
  return { encoded: { members, structured }, bytes, structuredLength, isBare };
}

/** Its length, in characters or in bytes. */
export function lengthOf(outcome: Outcome): number {
  return outcome.encoded ? outcome.bytes : outcome.members.length + (outcome.structured?.length ?? 0);
}

export function joinPieces(pieces: Piece[]): string {
  const texts = pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    const isAscii = piece.length === piece.latin1.length;
    return isAscii ? piece.latin1 : Buffer.from(piece.latin1, "latin1").toString();
  });
  return texts.join("");
}

export function structuredText(outcome: Outcome): string | undefined {
  return outcome.encoded ? joinPieces(outcome.encoded.structured) : outcome.structured;
}

/** For whatever reads a result or changes it. */
export function asText(outcome: Outcome): TextOutcome {
  if (outcome.encoded === undefined) return outcome;
  const { encoded, meta, isError, isBare } = outcome;
  return { members: joinPieces(encoded.members), structured: joinPieces(encoded.structured), meta, isError, isBare };
}
