// The chart of the README. It has no background, and only colours that show on white and on near black.

import { figure } from "./format.js";

/** @typedef {{ name: string, kind: "floor" | "nbmcp" | "peer" }} Series */
/** @typedef {{ transport: string, workload: string, rates: number[] }} Panel A rate for each series, or NaN. */

const LABELS_WIDTH = 84;
const PANEL_WIDTH = 250;
const LONGEST_BAR = 178;
const HEADING_HEIGHT = 56;
const TITLE_HEIGHT = 26;
const ROW_HEIGHT = 21;
const BAR_HEIGHT = 14;
const GAP = 18;

/** @type {Record<string, string>} */
const WORKLOAD_TITLES = { small: "small call", order: "20 nested items in", rows: "1,000 rows out" };

const STYLE = `text { font: 13px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #727b86 }
.heading { font-size: 16px; font-weight: 600 }
.title, text.nbmcp { font-weight: 600 }
.nbmcp { fill: #2f7ae5 }
rect.peer { fill: #8b949e; fill-opacity: .75 }
rect.floor { fill: #8b949e; fill-opacity: .15; stroke: #8b949e }
.absent { font-style: italic }`;

/**
 * One row of panels for each transport. Each panel has its own scale, from zero.
 * @param {Series[]} series
 * @param {Panel[]} panels
 * @returns {string}
 */
export function drawChart(series, panels) {
  const transports = [...new Set(panels.map(({ transport }) => transport))];
  const bandHeight = TITLE_HEIGHT + series.length * ROW_HEIGHT + GAP;
  const width = LABELS_WIDTH + (panels.length / transports.length) * PANEL_WIDTH;
  const height = HEADING_HEIGHT + transports.length * bandHeight - GAP;
  const bands = transports.flatMap((transport, band) => {
    const top = HEADING_HEIGHT + band * bandHeight;
    const labels = series.map(
      ({ name, kind }, row) =>
        `<text class="${kind}" x="${LABELS_WIDTH - 10}" y="${baseline(top, row)}" text-anchor="end">${name}</text>`,
    );
    const own = panels.filter((panel) => panel.transport === transport);
    return [...labels, ...own.flatMap((panel, at) => drawPanel(series, panel, LABELS_WIDTH + at * PANEL_WIDTH, top))];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    "<title>Tool calls a second: nbmcp beside bare Node and other MCP libraries</title>",
    `<style>\n${STYLE}\n</style>`,
    `<text class="heading" x="${LABELS_WIDTH}" y="17">Tool calls a second</text>`,
    `<text x="${LABELS_WIDTH}" y="37">Longer is faster. Bare Node gives the same replies with no validation and no protocol.</text>`,
    ...bands,
    "</svg>\n",
  ].join("\n");
}

/**
 * @param {number} top
 * @param {number} row
 * @returns {number}
 */
function baseline(top, row) {
  return top + TITLE_HEIGHT + row * ROW_HEIGHT + BAR_HEIGHT - 2;
}

/**
 * @param {Series[]} series
 * @param {Panel} panel
 * @param {number} left
 * @param {number} top
 * @returns {string[]}
 */
function drawPanel(series, { transport, workload, rates }, left, top) {
  const highest = Math.max(...rates.filter(Number.isFinite));
  const bars = series.flatMap(({ kind }, row) => {
    const y = baseline(top, row);
    if (Number.isNaN(rates[row])) return `<text class="absent" x="${left}" y="${y}">has no ${transport}</text>`;
    const length = Math.max(1, Math.round((rates[row] / highest) * LONGEST_BAR));
    return [
      `<rect class="${kind}" x="${left}" y="${y - BAR_HEIGHT + 2}" width="${length}" height="${BAR_HEIGHT}" rx="2"/>`,
      `<text class="${kind}" x="${left + length + 6}" y="${y}">${figure(rates[row])}</text>`,
    ];
  });
  return [`<text class="title" x="${left}" y="${top + 15}">${transport}: ${WORKLOAD_TITLES[workload]}</text>`, ...bars];
}
