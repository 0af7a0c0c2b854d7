const PAGE_CHARACTERS = 30_000;
const KEPT_RESULTS = 1000;
const SAMPLED_ITEMS = 10;

/** @type {Map<string, string>} */
const kept = new Map();

/**
 * `@paged` by hand. It estimates how many items fit, and keeps the rest as text, so that later pages show them as they
 * were.
 * @param {unknown[]} items
 */
export function firstPage(items) {
  const count = Math.floor((PAGE_CHARACTERS * SAMPLED_ITEMS) / JSON.stringify(items.slice(0, SAMPLED_ITEMS)).length);
  const nextCursor = crypto.randomUUID();
  kept.set(nextCursor, JSON.stringify(items.slice(count)));
  if (kept.size > KEPT_RESULTS) kept.delete(String(kept.keys().next().value));
  return { result: items.slice(0, count), remainingItems: items.length - count, nextCursor };
}
