const PAGE_CHARACTERS = 30_000;
const KEPT_RESULTS = 1000;

/** @type {Map<string, string[]>} */
const kept = new Map();

/**
 * `@paged` by hand. It keeps the rest as text, so that later pages show the items as they were.
 * @param {unknown[]} items
 */
export function firstPage(items) {
  const texts = items.map((item) => JSON.stringify(item));
  let count = 0;
  for (let length = 0; count < texts.length && length < PAGE_CHARACTERS; count++) length += texts[count].length + 1;
  const nextCursor = crypto.randomUUID();
  kept.set(nextCursor, texts.slice(count));
  if (kept.size > KEPT_RESULTS) kept.delete(String(kept.keys().next().value));
  return { result: items.slice(0, count), remainingItems: items.length - count, nextCursor };
}
