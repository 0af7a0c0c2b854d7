import { join } from "node:path";

/** A file of the packages in this folder's package.json. */
export function installed(path: string) {
  return join(import.meta.dirname, "node_modules", path);
}

/** These come from install-nodes.sh. */
export const [NODE_22, NODE_24, NODE_26] = ["22", "24", "26"].map((version) =>
  join(import.meta.dirname, ".nodes", version, "bin/node"),
);

/** From npm, since conda-forge has no build of this version. */
export const NODE_20_16 = installed("node20/bin/node");
