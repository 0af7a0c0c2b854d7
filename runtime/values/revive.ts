// What compiled revivers share.

import type { Revive } from "./contract.ts";

/** Gives `[key, value]` pairs, with each value revived as its key asks. */
export function reviveEntries(json: object, reviverFor: (key: string) => Revive | undefined): [string, unknown][] {
  return Object.entries(json).map(([key, value]) => {
    const revive = reviverFor(key);
    return [key, revive ? revive(value) : value];
  });
}

/** Makes an absent key such as `constructor` read as `undefined`, not as what every object inherits. */
export function hideInherited(object: object, key: string): void {
  if (!Object.hasOwn(object, key)) Object.defineProperty(object, key, { writable: true, configurable: true });
}
