import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** @type {string | undefined} */
let root;

/**
 * A new empty folder, removed when the run ends. No package.json is above it, so every server there loads as CommonJS.
 * @param {string} label
 * @returns {string}
 */
export function scratchFolder(label) {
  if (root === undefined) {
    const made = mkdtempSync(join(tmpdir(), "nbmcp-bench-"));
    process.on("exit", () => rmSync(made, { recursive: true, force: true }));
    root = made;
  }
  return mkdtempSync(join(root, `${label}-`));
}
