// Stands for "ts-morph" in the bundled commands. They use only its compiler, and the rest takes long to load.

import { createRequire } from "node:module";
import { loadWithCodeCache } from "../../cache/code.ts";

const tsMorph = createRequire(import.meta.url).resolve("ts-morph");

export const ts = loadWithCodeCache(createRequire(tsMorph).resolve("@ts-morph/common/dist/typescript.js"));
