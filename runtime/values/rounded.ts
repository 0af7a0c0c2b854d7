// A client that reads JSON as JavaScript does has rounded a long id before it sends it on.

import { Refusal } from "./contract.ts";
import { isOrdinary, TOO_LONG } from "./json-text.ts";
import { DEEPEST, formatPath, type Key } from "./path.ts";

/** From here on, JavaScript writes a number with an exponent, and so not as an id is written. */
const SMALLEST_WITH_EXPONENT = 1e21;

/** Accepted arguments, or a `Refusal` if they hold an integer whose last digits are only padding. */
export function unlessRounded(accepted: unknown): unknown {
  const path = accepted instanceof Refusal || isOrdinary(accepted, DEEPEST) ? undefined : pathToRounded(accepted);
  if (!path) return accepted;
  return new Refusal(`${formatPath(path)}: this integer may have been rounded. ${TOO_LONG}`);
}

function pathToRounded(json: unknown): Key[] | undefined {
  if (typeof json === "number") {
    const isLong = Math.abs(json) > Number.MAX_SAFE_INTEGER && Math.abs(json) < SMALLEST_WITH_EXPONENT;
    return isLong && BigInt(json) !== BigInt(`${json}`) ? [] : undefined;
  }
  if (typeof json !== "object" || json === null) return undefined;
  for (const key of Array.isArray(json) ? json.keys() : Object.keys(json)) {
    const path = pathToRounded((json as Record<Key, unknown>)[key]);
    if (path) return [key, ...path];
  }
  return undefined;
}
