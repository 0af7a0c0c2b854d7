import { refusal } from "../protocol/faults.ts";
import type { Host } from "../transports/host.ts";

interface Bucket {
  calls: number;
  filledAt: number;
}

/** A bucket that has rested this long is full, and the same as none. */
const REFILL_MS = 1000;

/** A token bucket for each principal, which holds one second's calls. Anonymous callers share one. */
export function rateLimit({ server, settings: { rateLimit: limit } }: Host): void {
  if (limit === undefined) return;
  let recent = new Map<string | undefined, Bucket>();
  let earlier = recent;
  let turnedAt = 0;
  server.guards.push(({ operation, principal }) => {
    if (operation.kind !== "tool") return;
    const now = performance.now();
    if (now - turnedAt > REFILL_MS) {
      earlier = recent;
      recent = new Map();
      turnedAt = now;
    }
    const bucket = recent.get(principal?.id) ?? earlier.get(principal?.id) ?? { calls: limit, filledAt: now };
    recent.set(principal?.id, bucket);
    bucket.calls = Math.min(limit, bucket.calls + ((now - bucket.filledAt) * limit) / REFILL_MS);
    bucket.filledAt = now;
    if (bucket.calls < 1)
      throw refusal(429, `Too many calls: the rate limit is ${limit} a second. Try again in a second.`);
    bucket.calls--;
  });
}
