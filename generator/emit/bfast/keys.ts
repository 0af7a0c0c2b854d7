import { MAX_KEY_BYTES } from "../../../runtime/bfast/format.ts";
import { KeyTable } from "../../../runtime/bfast/key-table.ts";
import type { Shape, Types } from "../../model.ts";
import { childrenOf, resolve } from "../schema/shapes.ts";

/** Every packet carries all known keys, used or not. Any further ones enter its table only when they are written. */
const MOST_KNOWN_KEYS = 512;

/** The keys that a type declares, depth first, each with its index in the packet's table. */
export function knownKeysOf(root: Shape, types: Types): Map<string, number> {
  const table = new KeyTable();
  const keys = new Map<string, number>();
  const seen = new Set<Shape>();
  const pending: (Shape | string)[] = [root];
  while (keys.size < MOST_KNOWN_KEYS) {
    const next = pending.pop();
    if (next === undefined) break;
    if (typeof next === "string") {
      // A key that is too long is an error only for a value that has it.
      if (Buffer.byteLength(next) <= MAX_KEY_BYTES) keys.set(next, table.indexOf(next));
      continue;
    }
    const shape = resolve(next, types);
    if (!seen.has(shape)) pending.push(...partsOf(shape).reverse());
    seen.add(shape);
  }
  return keys;
}

function partsOf(shape: Shape): (Shape | string)[] {
  if (shape.kind !== "object") return [...childrenOf(shape)];
  const declared = shape.properties.flatMap((property) => [property.name, property.shape]);
  return [...declared, ...shape.indexes.map((index) => index.value)];
}
