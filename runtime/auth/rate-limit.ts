import { refusal } from "../protocol/faults.ts";
import type { Host } from "../transports/host.ts";

/** A token bucket for each principal, which holds one second's calls. Anonymous callers share one. */
export function rateLimit({ server, settings: { rateLimit: limit } }: Host): void {
  if (limit === undefined) return;
  /** When each bucket is full again, and so the same as none. Time is counted in calls: `limit` of them a second. */
  const fullAt = new Map<string | undefined, number>();
  let sweepAt = 0;
  server.guards.push(({ operation, principal }) => {
    if (operation.kind !== "tool") return;
    const now = (performance.now() * limit) / 1000;
    if (now > sweepAt) {
      for (const [id, time] of fullAt) if (time < now) fullAt.delete(id);
      sweepAt = now + limit;
    }
    const next = Math.max(fullAt.get(principal?.id) ?? 0, now) + 1;
    if (next > now + limit)
      throw refusal(429, `Too many calls: the rate limit is ${limit} a second. Try again in a second.`);
    fullAt.set(principal?.id, next);
  });
}
