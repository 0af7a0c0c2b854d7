// Reads an `Outcome`, whichever form it has.

import type { EncodedOutcome, Outcome, Piece, TextOutcome, Utf8 } from "./contract.ts";

export const BEFORE_TEXT = '"content":[{"type":"text","text":"';
export const AFTER_TEXT = '"}]';
const BEFORE_STRUCTURED = ',"structuredContent":';

/** Its length, in characters or in bytes. */
export function lengthOf(outcome: Outcome): number {
  return outcome.encoded ? outcome.bytes : outcome.members.length + (outcome.structured?.length ?? 0);
}

/** The members of its result, between two texts. */
export function piecesOf({ encoded }: EncodedOutcome, hasStructured: boolean, before: string, after: string): Piece[] {
  const content = [before + BEFORE_TEXT, ...encoded.escaped];
  return hasStructured
    ? [...content, AFTER_TEXT + BEFORE_STRUCTURED, ...encoded.json, after]
    : [...content, AFTER_TEXT + after];
}

export function decode({ latin1, isAscii }: Utf8): string {
  return isAscii ? latin1 : Buffer.from(latin1, "latin1").toString();
}

export function structuredText(outcome: Outcome): string | undefined {
  return outcome.encoded ? outcome.encoded.json.map(decode).join("") : outcome.structured;
}

/** For whatever reads a result or changes it. */
export function asText(outcome: Outcome): TextOutcome {
  if (outcome.encoded === undefined) return outcome;
  const members = BEFORE_TEXT + outcome.encoded.escaped.map(decode).join("") + AFTER_TEXT;
  return { members, structured: structuredText(outcome), isBare: true };
}
