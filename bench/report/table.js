/**
 * @typedef {object} Target
 * @property {string} name
 * @property {string} measured
 * @property {string} wanted
 * @property {boolean} isMet
 */

/**
 * @typedef {object} Table
 * @property {string} [caption]
 * @property {string[]} columns
 * @property {string[][]} rows
 */

/**
 * @param {string} name
 * @param {number} value
 * @param {number} limit
 * @param {(value: number) => string} format
 * @returns {Target}
 */
export function atLeast(name, value, limit, format) {
  return { name, measured: format(value), wanted: `≥ ${format(limit)}`, isMet: value >= limit };
}

/**
 * @param {string} name
 * @param {number} value
 * @param {number} limit
 * @param {(value: number) => string} format
 * @returns {Target}
 */
export function atMost(name, value, limit, format) {
  return { name, measured: format(value), wanted: `≤ ${format(limit)}`, isMet: value <= limit };
}

/**
 * @param {Target[]} targets
 * @returns {Table}
 */
export function targetTable(targets) {
  return {
    columns: ["Target", "Measured", "Wanted", "Result"],
    rows: targets.map(({ name, measured, wanted, isMet }) => [name, measured, wanted, isMet ? "met" : "**missed**"]),
  };
}

/**
 * Padded, so that it also reads well on a terminal. Only the first column is flush left.
 * @param {Table} table
 * @returns {string}
 */
export function markdownTable({ caption, columns, rows }) {
  const widths = columns.map((name, index) => Math.max(3, name.length, ...rows.map((row) => row[index].length)));
  const rule = widths.map((width, index) => "-".repeat(width - 1) + (index === 0 ? "-" : ":"));
  const lines = [columns, rule, ...rows].map((cells) => {
    const padded = cells.map((cell, index) => (index === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[index])));
    return `| ${padded.join(" | ")} |`;
  });
  return [...(caption ? [caption, ""] : []), ...lines].join("\n");
}

/**
 * @param {Table[]} tables Those with no rows are left out.
 * @returns {string}
 */
export function markdownTables(tables) {
  return tables
    .filter(({ rows }) => rows.length > 0)
    .map(markdownTable)
    .join("\n\n");
}
