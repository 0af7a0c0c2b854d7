// Loads a large CommonJS file with the code that V8 compiled for it in an earlier run.

import { isAscii } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { CacheEntry } from "./store.ts";

/** Gives its exports. V8 compiles only the functions that are called, so each `use` of a file keeps its own code. */
export function loadWithCodeCache(file: string, use = ""): unknown {
  // V8 itself checks its version and flags, but of the source only the length.
  const { ino, size, ctimeMs } = statSync(file);
  const entry = CacheEntry.for("code", [file, ino, size, ctimeMs, use, process.execArgv, process.env.NODE_OPTIONS]);
  const cachedData = entry?.read();
  const bytes = readFileSync(file);
  const source = bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
  const script = new Script(`(function (module, exports, require, __filename, __dirname) {${source}\n})`, {
    filename: file,
    cachedData,
  });
  // The end of a run that went well has the most to keep.
  if (entry && (!cachedData || script.cachedDataRejected))
    process.on("exit", (status) => status === 0 && entry.write(script.createCachedData()));
  const module = { exports: {} };
  script.runInThisContext()(module, module.exports, createRequire(file), file, dirname(file));
  return module.exports;
}
