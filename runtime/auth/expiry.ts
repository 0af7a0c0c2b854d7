import type { Principal } from "../api/context.ts";

/** A longer delay overflows a timer, which then fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Calls `onEnd` at the principal's `exp` claim, if it has one. Returns the function that stops watching. */
export function watchExpiry({ claims }: Principal, onEnd: () => void): () => void {
  const expiresAt = claims?.exp;
  if (typeof expiresAt !== "number") return () => {};
  const timer = setTimeout(onEnd, Math.min(expiresAt * 1000 - Date.now(), LONGEST_TIMER_MS));
  return () => clearTimeout(timer);
}
