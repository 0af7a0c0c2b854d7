// A result that is one text.

import type { Outcome } from "./contract.ts";
import { asciiPiece, encodedOutcome, isAscii } from "./outcome.ts";
import { encode, LONG_STRING, putString, STRINGIFY_IS_FAST } from "./output.ts";
import { AFTER_STRING, BEFORE_STRING, textBlock } from "./write.ts";

export function presentText(value: unknown): Outcome {
  if (typeof value !== "string" || value.length <= LONG_STRING || !globalThis.Buffer)
    return { members: textBlock(value), isBare: true, textLength: (value as string).length };
  // The writer would leave this to V8 too, and then make an escaped copy for nothing.
  const json = STRINGIFY_IS_FAST && isAscii(value) ? [asciiPiece(JSON.stringify(value))] : encode(putString, value);
  return encodedOutcome([BEFORE_STRING, ...json, AFTER_STRING], undefined, value.length);
}
