import { createRequire } from "node:module";
import { dirname } from "node:path";

const require = createRequire(import.meta.url);

/** Where nbmcp itself is, whether it runs from source or from dist/. */
export const ownFolder = dirname(require.resolve("#package.json"));
export const ownVersion: string = require("#package.json").version;
export const ownDependencies = Object.keys(require("#package.json").dependencies);
