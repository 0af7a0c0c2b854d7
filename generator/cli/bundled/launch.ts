#!/usr/bin/env node
// Takes the place of main.js once the commands are bundled.

import { fileURLToPath } from "node:url";
import { loadWithCodeCache } from "../../cache/code.ts";

loadWithCodeCache(fileURLToPath(new URL("commands.cjs", import.meta.url)), process.argv[2]);
