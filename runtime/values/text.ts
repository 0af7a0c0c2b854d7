// A result that is one text.

import type { Outcome } from "./contract.ts";
import { encodedOutcome } from "./outcome.ts";
import { encode, LONG_STRING, putString } from "./output.ts";
import { AFTER_STRING, BEFORE_STRING, textBlock } from "./write.ts";

export function presentText(value: unknown): Outcome {
  if (typeof value !== "string" || value.length <= LONG_STRING || !globalThis.Buffer)
    return { members: textBlock(value), isBare: true, textLength: (value as string).length };
  return encodedOutcome([BEFORE_STRING, ...encode(putString, value), AFTER_STRING], undefined, value.length);
}
