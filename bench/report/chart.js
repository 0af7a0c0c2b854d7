// The chart of the README. It has no background, and only colours that show on white and on near black.

import { times } from "./format.js";

/** @typedef {{ name: string, kind: "floor" | "nbmcp" | "peer" }} Series */
/** @typedef {{ transport: string, title: string, speeds: number[] }} Panel A speed for each series, or NaN. */

const LABELS_WIDTH = 84;
const PANEL_WIDTH = 330;
const LONGEST_BAR = 250;
const HEADING_HEIGHT = 56;
const TITLE_HEIGHT = 26;
const ROW_HEIGHT = 21;
const BAR_HEIGHT = 14;

const STYLE = `text { font: 13px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #727b86 }
.heading { font-size: 16px; font-weight: 600 }
.title, text.nbmcp { font-weight: 600 }
.nbmcp { fill: #2f7ae5 }
rect.peer { fill: #8b949e; fill-opacity: .75 }
rect.floor { fill: #8b949e; fill-opacity: .15; stroke: #8b949e }
.absent { font-style: italic }`;

/**
 * The panels stand side by side, and share one scale, from zero.
 * @param {string} heading
 * @param {Series[]} series
 * @param {Panel[]} panels
 * @returns {string}
 */
export function drawChart(heading, series, panels) {
  const width = LABELS_WIDTH + panels.length * PANEL_WIDTH;
  const height = HEADING_HEIGHT + TITLE_HEIGHT + series.length * ROW_HEIGHT;
  const highest = Math.max(...panels.flatMap(({ speeds }) => speeds).filter(Number.isFinite));
  const labels = series.map(
    ({ name, kind }, row) =>
      `<text class="${kind}" x="${LABELS_WIDTH - 10}" y="${baseline(row)}" text-anchor="end">${name}</text>`,
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${heading}: nbmcp beside bare Node and other MCP frameworks</title>`,
    `<style>\n${STYLE}\n</style>`,
    `<text class="heading" x="${LABELS_WIDTH}" y="17">${heading}</text>`,
    `<text x="${LABELS_WIDTH}" y="37">Longer is faster. Bare Node gives the same replies with no validation and no protocol.</text>`,
    ...labels,
    ...panels.flatMap((panel, at) => drawPanel(series, panel, LABELS_WIDTH + at * PANEL_WIDTH, highest)),
    "</svg>\n",
  ].join("\n");
}

/**
 * @param {number} row
 * @returns {number}
 */
function baseline(row) {
  return HEADING_HEIGHT + TITLE_HEIGHT + row * ROW_HEIGHT + BAR_HEIGHT - 2;
}

/**
 * @param {Series[]} series
 * @param {Panel} panel
 * @param {number} left
 * @param {number} highest
 * @returns {string[]}
 */
function drawPanel(series, { transport, title, speeds }, left, highest) {
  const bars = series.flatMap(({ kind }, row) => {
    const y = baseline(row);
    if (Number.isNaN(speeds[row])) return `<text class="absent" x="${left}" y="${y}">has no ${transport}</text>`;
    const length = Math.max(1, Math.round((speeds[row] / highest) * LONGEST_BAR));
    return [
      `<rect class="${kind}" x="${left}" y="${y - BAR_HEIGHT + 2}" width="${length}" height="${BAR_HEIGHT}" rx="2"/>`,
      `<text class="${kind}" x="${left + length + 6}" y="${y}">${times(speeds[row])}</text>`,
    ];
  });
  return [`<text class="title" x="${left}" y="${HEADING_HEIGHT + 15}">${title}</text>`, ...bars];
}
