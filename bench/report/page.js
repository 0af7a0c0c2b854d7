import { readFileSync, writeFileSync } from "node:fs";

const PAGE = new URL("../../docs/performance.md", import.meta.url);

/**
 * Replaces what stands between `<!-- bench:name -->` and `<!-- /bench:name -->` in docs/performance.md.
 * @param {string} name
 * @param {string} markdown
 */
export function writeBlock(name, markdown) {
  const page = readFileSync(PAGE, "utf8");
  const opening = `<!-- bench:${name} -->`;
  const start = page.indexOf(opening);
  const end = page.indexOf(`<!-- /bench:${name} -->`, start);
  if (start < 0 || end < 0) throw new Error(`docs/performance.md has no block "${name}".`);
  writeFileSync(PAGE, `${page.slice(0, start)}${opening}\n\n${markdown}\n\n${page.slice(end)}`);
}
