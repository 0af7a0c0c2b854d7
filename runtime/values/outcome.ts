// Reads an `Outcome`, whichever form it has.

import type { EncodedOutcome, Outcome, TextOutcome } from "./contract.ts";

export const BEFORE_TEXT = '"content":[{"type":"text","text":"';
export const AFTER_TEXT = '"}]';
export const BEFORE_STRUCTURED = ',"structuredContent":';

const decoder = /* @__PURE__ */ new TextDecoder();

/** Its length, in characters or in bytes. */
export function lengthOf(outcome: Outcome): number {
  return outcome.encoded ? outcome.encoded.length : outcome.members.length + (outcome.structured?.length ?? 0);
}

/** The bytes of what a `TextOutcome` has as `members`. */
export function encodedMembers({ encoded, structuredAt }: EncodedOutcome): Uint8Array {
  return encoded.subarray(0, structuredAt - BEFORE_STRUCTURED.length);
}

export function structuredText(outcome: Outcome): string | undefined {
  return outcome.encoded ? decoder.decode(outcome.encoded.subarray(outcome.structuredAt)) : outcome.structured;
}

/** For whatever reads a result or changes it. */
export function asText(outcome: Outcome): TextOutcome {
  if (outcome.encoded === undefined) return outcome;
  return { members: decoder.decode(encodedMembers(outcome)), structured: structuredText(outcome), isBareText: true };
}
