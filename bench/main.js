// The benchmark. docs/performance.md has its method.

import { writeFileSync } from "node:fs";
import { helpText, readOptions } from "./options.js";
import { describeMachine } from "./report/machine.js";
import { writeBlock } from "./report/page.js";
import { markdownTable, markdownTables, targetTable } from "./report/table.js";

/** @import { Options } from "./options.js" */

/**
 * What the `run` of a section gives.
 * @typedef {object} Findings
 * @property {import("./report/table.js").Table[]} tables
 * @property {import("./report/table.js").Table[]} [details] For the terminal alone.
 * @property {import("./report/table.js").Target[]} targets For the terminal alone.
 * @property {string} [chart] For docs/throughput.svg.
 */

/** Each is a file in sections/, and a block in docs/performance.md. */
const SECTIONS = [
  "throughput",
  "start",
  "commands",
  "many-tools",
  "openapi",
  "search",
  "workers",
  "bfast",
  "stream",
  "pages",
  "guards",
];

const CHART = new URL("../docs/throughput.svg", import.meta.url);

/**
 * @param {string} name
 * @param {Options} options
 * @returns {Promise<import("./report/table.js").Target[]>}
 */
async function runSection(name, options) {
  const { run } = await import(`./sections/${name}.js`);
  /** @type {Findings} */
  const { tables, details = [], targets, chart } = await run(options);
  const warning = options.quick ? "From a `--quick` run, which is too short to rely on.\n\n" : "";
  const markdown = warning + markdownTables(tables);
  console.log(markdownTables([...details, ...tables, targetTable(targets)]));
  if (options.write) {
    writeBlock(name, markdown);
    writeBlock("machine", describeMachine(options.nodes));
    if (chart !== undefined) writeFileSync(CHART, chart);
  }
  return targets;
}

/**
 * A section that fails does not stop the others. A missed target is a finding, not a failure.
 * @param {Options} options
 */
async function runSections(options) {
  console.log(describeMachine(options.nodes));
  const targets = [];
  const failed = [];
  for (const name of options.sections) {
    console.log(`\n## ${name}\n`);
    try {
      targets.push(...(await runSection(name, options)));
    } catch (error) {
      console.error(error);
      failed.push(name);
    }
    console.log(`\nAt ${Math.round(process.uptime())} s.`);
  }
  const missed = targets.filter(({ isMet }) => !isMet);
  const seconds = Math.round(process.uptime());
  console.log(`\n${targets.length - missed.length} of ${targets.length} targets met, in ${seconds} s.`);
  if (missed.length > 0 && options.sections.length > 1) console.log(`\n${markdownTable(targetTable(missed))}`);
  if (failed.length === 0) return;
  console.error(`\nFailed: ${failed.join(", ")}`);
  process.exit(1);
}

/** @returns {Promise<Options>} */
async function optionsOrExit() {
  try {
    return await readOptions(SECTIONS);
  } catch (error) {
    console.error(`${/** @type {Error} */ (error).message}\n\n${helpText(SECTIONS)}`);
    process.exit(2);
  }
}

// An exit ends the servers and removes the scratch files, which the default action of a signal would not.
process.on("SIGINT", () => process.exit(130)).on("SIGTERM", () => process.exit(143));

const options = await optionsOrExit();
if (options.help) console.log(helpText(SECTIONS));
else if (options.profile) await (await import("./profile.js")).profile(options);
else await runSections(options);
