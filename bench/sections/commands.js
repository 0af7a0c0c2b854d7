import { execFile } from "node:child_process";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { CHECKOUT, cliOf } from "../lib/build.js";
import { withConnections } from "../lib/connect.js";
import { THREE_TOOLS } from "../lib/contenders.js";
import { toolsSource } from "../lib/generated-tools.js";
import { scratchFolder } from "../lib/scratch.js";
import { CLEAN_ENV } from "../lib/server-process.js";
import { interleave, median, timed } from "../lib/stats.js";
import { milliseconds, times, withSpread } from "../report/format.js";
import { atMost } from "../report/table.js";

/** @typedef {(clis: string[], node: string, rounds: number) => Promise<number[][]>} Measure The times of each CLI. */

const TOOLS = 50;
const POLL_MS = 5;
const BETWEEN_SAVES_MS = 400;
const GIVE_UP_MS = 60_000;

/** @type {{ name: string, measure: Measure, share: number }[]} `share` is the most of the other checkout's time. */
const COMMANDS = [
  { name: "`nbmcp build`, three tools", measure: measureBuilds, share: 0.5 },
  { name: "`nbmcp call`, with nothing changed", measure: measureCalls, share: 0.2 },
  { name: `\`nbmcp dev\`, from a save to the new code, ${TOOLS} tools`, measure: measureSaves, share: 0.5 },
];

/**
 * A full run has only the oldest and the newest Node, to keep it short.
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ nodes, against, quick }) {
  const clis = [CHECKOUT, ...(against ? [against.checkout] : [])].map(cliOf);
  const chosen = nodes.filter((_, at) => at === 0 || at === nodes.length - 1);
  const rows = [];
  const targets = [];
  for (const { name, measure, share } of COMMANDS) {
    const row = [name];
    for (const node of chosen) {
      const [own, other] = await measure(clis, node.path, quick ? 2 : 3);
      row.push(withSpread(own, milliseconds));
      if (other === undefined) continue;
      const label = `${node.name}: ${name}, against ${against?.name}'s ${milliseconds(median(other))}`;
      targets.push(atMost(label, median(own) / median(other), share, times));
    }
    rows.push(row);
  }
  return { tables: [{ columns: ["Command", ...chosen.map(({ name }) => name)], rows }], targets };
}

/**
 * Runs a command in a project of the three tools, one for each CLI. The first run is not counted.
 * @param {Parameters<Measure>} parameters
 * @param {(project: string, round: number) => string[]} prepare Gives the arguments.
 * @param {RegExp} output
 */
async function measureCommand([clis, node, rounds], prepare, output) {
  const projects = clis.map((cli) => ({ cli, cwd: scratchFolder("project"), round: 0 }));
  for (const { cwd } of projects) copyFileSync(THREE_TOOLS, join(cwd, "tools.ts"));
  const samples = await interleave(projects, 1 + rounds, (project) => {
    const args = [project.cli, ...prepare(project.cwd, project.round++)];
    return timed(async () => {
      const { stdout, stderr } = await promisify(execFile)(node, args, { cwd: project.cwd, env: CLEAN_ENV });
      if (!output.test(stdout + stderr)) throw new Error(`A wrong output of ${args.join(" ")}:\n${stdout}${stderr}`);
    });
  });
  return samples.map((all) => all.slice(1));
}

/** @type {Measure} */
function measureBuilds(...parameters) {
  /** The source is new each time, so that no build can be the last one's. */
  const prepare = (/** @type {string} */ project, /** @type {number} */ round) => {
    writeFileSync(join(project, "tools.ts"), toolsSource(3).replace("temp: 24", `temp: ${round}`));
    return ["build", "tools.ts"];
  };
  return measureCommand(parameters, prepare, /3 tools/);
}

/** @type {Measure} */
function measureCalls(...parameters) {
  return measureCommand(parameters, () => ["call", "tools.ts", "get_weather", "city=Oslo"], /"Oslo"/);
}

/** @type {Measure} */
function measureSaves(clis, node, rounds) {
  const entries = clis.map(() => join(scratchFolder("dev"), "tools.ts"));
  const others = toolsSource(TOOLS - 1);
  /** Each edit changes a signature as well as a body. */
  const save = (/** @type {string} */ entry, /** @type {number} */ edit) =>
    writeFileSync(entry, `${others}\n/** @tool */\nexport const edition = (_${edit}?: string) => "edit ${edit}";\n`);

  for (const entry of entries) save(entry, 0);
  const launches = clis.map((cli, at) => ({ args: [cli, "dev", entries[at]], era: "2025", node }));
  return withConnections(launches, "stdio", async (connections) => {
    for (const connection of connections) await untilServed(connection, 0);
    const sessions = connections.map((connection, at) => ({ connection, entry: entries[at], edit: 0 }));
    return interleave(sessions, rounds, async (session) => {
      await sleep(BETWEEN_SAVES_MS);
      save(session.entry, ++session.edit);
      return timed(() => untilServed(session.connection, session.edit));
    });
  });
}

/**
 * Until then, every call must be answered by the code before.
 * @param {import("../lib/connect.js").Connection} connection
 * @param {number} edit
 */
async function untilServed({ server, client }, edit) {
  for (const end = performance.now() + GIVE_UP_MS; performance.now() < end; await sleep(POLL_MS)) {
    const { text, message } = await client.call({ tool: "edition", args: {} });
    const served = message.result?.content[0].text;
    if (served === `edit ${edit}`) return;
    if (served !== `edit ${edit - 1}`) throw server.failure(`a wrong reply during a rebuild: ${text}`);
  }
  throw server.failure("the new code never came");
}
