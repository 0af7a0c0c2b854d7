import { parseArgs } from "node:util";
import { CONTENDERS } from "./lib/contenders.js";
import { WORKLOADS } from "./lib/workloads.js";

/**
 * @typedef {object} Options
 * @property {string[]} sections
 * @property {import("./lib/contenders.js").Contender[]} contenders
 * @property {import("./lib/connect.js").Transport[]} transports
 * @property {string[]} workloads
 * @property {boolean} quick
 * @property {boolean} write
 * @property {boolean} profile
 * @property {boolean} help
 */

const TRANSPORTS = /** @type {const} */ (["stdio", "http"]);
const KEYS = CONTENDERS.map(({ key }) => key);

/**
 * @param {string[]} sections
 * @returns {string}
 */
export function helpText(sections) {
  return `Usage: npm run bench -- [section…] [options]

Sections, all by default: ${sections.join(" ")}

  --quick            short runs, to see that it works
  --only a,b         ${KEYS.join(" ")}
  --workload a,b     ${Object.keys(WORKLOADS).join(" ")}
  --transport a,b    ${TRANSPORTS.join(" ")}
  --write            put the tables in docs/performance.md, and draw docs/throughput.svg
  --profile          profile nbmcp under load, in place of the sections`;
}

/**
 * @template {string} Name
 * @param {string} what
 * @param {string[] | undefined} given
 * @param {readonly Name[]} known
 * @returns {Name[] | undefined} In the order of `known`.
 */
function choose(what, given, known) {
  const names = given?.flatMap((text) => text.split(",")) ?? [];
  const unknown = names.find((name) => !known.some((one) => one === name));
  if (unknown !== undefined) throw new Error(`There is no ${what} "${unknown}". Choose from: ${known.join(", ")}.`);
  return names.length > 0 ? known.filter((name) => names.includes(name)) : undefined;
}

/**
 * @param {string[]} sections
 * @returns {Options}
 */
export function readOptions(sections) {
  const flag = /** @type {const} */ ({ type: "boolean", default: false });
  const list = /** @type {const} */ ({ type: "string", multiple: true });
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { quick: flag, write: flag, profile: flag, help: flag, only: list, workload: list, transport: list },
  });
  const { only, workload, transport, ...flags } = values;
  if (flags.write && (only || workload || transport || flags.profile)) {
    throw new Error("--write takes whole sections: leave out --only, --workload, --transport and --profile.");
  }
  const keys = choose("contender", only, KEYS);
  return {
    ...flags,
    sections: choose("section", positionals, sections) ?? sections,
    contenders: CONTENDERS.filter(({ key, isExtra }) => keys?.includes(key) ?? !isExtra),
    transports: choose("transport", transport, TRANSPORTS) ?? [...TRANSPORTS],
    workloads: choose("workload", workload, Object.keys(WORKLOADS)) ?? Object.keys(WORKLOADS),
  };
}
