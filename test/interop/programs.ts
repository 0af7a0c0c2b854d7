import { join } from "node:path";

/** A file of the packages in this folder's package.json. */
export function installed(path: string) {
  return join(import.meta.dirname, "node_modules", path);
}

export const NODE_22 = installed("node22/bin/node");
export const NODE_24 = installed("node24/bin/node");
export const NODE_20_16 = installed("node20/bin/node");
