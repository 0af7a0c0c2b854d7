// Objects of no known type have the same few keys again and again, mostly in the same order. Each is encoded once.

import { type EncodedKey, encodeKeys, LONGEST_ENCODED_KEY, nextKey, nextName } from "./output.ts";

interface SeenKey extends EncodedKey {
  /** The key that last followed it. */
  next: SeenKey | undefined;
}

const MOST_KEYS = 4096;
/** Keys that are data, such as ids, fill the table. It is emptied so seldom that refilling it costs next to nothing. */
const MOST_MISSES = 1_000_000;

const seen = /* @__PURE__ */ new Map<string, SeenKey>();
let last: SeenKey | undefined;
let misses = 0;

/** Like `nextName`. */
export function nextSeenName(name: string): string {
  let key = last?.next;
  if (key === undefined || key.name !== name) {
    key = seen.get(name) ?? remember(name);
    if (key === undefined) return nextName(name);
    if (last !== undefined) last.next = key;
  }
  last = key;
  return nextKey(key);
}

function remember(name: string): SeenKey | undefined {
  if (++misses > MOST_MISSES) {
    misses = 0;
    seen.clear();
    last = undefined;
  }
  if (seen.size >= MOST_KEYS || name.length > LONGEST_ENCODED_KEY) return undefined;
  const key = { name, eights: encodeKeys(name)[0]?.eights, next: undefined };
  seen.set(name, key);
  return key;
}
