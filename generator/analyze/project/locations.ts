// Where the declarations lie that every program gets. The compiler spells paths with forward slashes.
import { createRequire } from "node:module";
import { posix, sep } from "node:path";

const require = createRequire(import.meta.url);

export const slashed = (path: string): string => path.replaceAll(sep, "/");

export const LIB_FOLDER = posix.dirname(slashed(require.resolve("typescript")));
export const RUNTIME_FOLDER = posix.dirname(slashed(require.resolve("#runtime/index.ts")));

export const NODE_TYPES = /\/node_modules\/(@types\/node|undici-types)\//;

/** These resolve to this package's source, whether or not the user's project has it installed. */
export const OWN_MODULES = new Map([
  ["nbmcp", `${RUNTIME_FOLDER}/index.ts`],
  ["nbmcp/bfast", `${RUNTIME_FOLDER}/bfast/index.ts`],
  ["nbmcp/openapi", `${RUNTIME_FOLDER}/openapi/index.ts`],
]);
