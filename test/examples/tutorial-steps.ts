import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/build.ts";

/** The tutorial's fenced blocks: a `file` to write, `sh` to run, or the `text` that the run before it prints. */
export const BLOCKS = [
  ...readFileSync(join(ROOT, "docs/tutorial.md"), "utf8").matchAll(/^```(\w+) ?(.*)\n([\s\S]*?)^```$/gm),
].map(([, language, file, text]) => ({ language, file, text }));
