// Runs a list of workloads on the contenders.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { withChannels } from "./channels.js";
import { contender } from "./contenders.js";
import { checkAgainst, compareCosts, Load, measureCosts } from "./load.js";
import { memoize } from "./memoize.js";
import { scratchFolder } from "./scratch.js";

/** @import { Interface, Launch } from "./connect.js" */
/** @import { Contender } from "./contenders.js" */
/** @import { Node } from "../options.js" */
/** @import { Workload } from "../workloads/index.js" */

/**
 * @typedef {object} Measurement
 * @property {Workload} workload
 * @property {Interface} transport
 * @property {Node} node
 * @property {number} bytes Of one request and its reply.
 * @property {number} resultBytes Of one structured result, as JSON.
 * @property {Map<Contender, number>} costs Microseconds of processor time a call, for those that can run it.
 */

/**
 * @param {Measurement} measurement
 * @param {Contender | undefined} one
 * @returns {number} The floor's processor time over its own, or NaN if it did not run.
 */
export function speedOf({ costs }, one) {
  return Number(costs.get(contender("floor"))) / Number(costs.get(one));
}

/**
 * @param {Measurement} measurement
 * @returns {Contender | undefined}
 */
export function bestPeer({ costs }) {
  return [...costs].filter(([{ kind }]) => kind === "peer").sort(([, a], [, b]) => a - b)[0]?.[0];
}

const STORE = scratchFolder("stored");

/**
 * Puts a value where `stored` in workloads/stored.ts finds it.
 * @param {string} key
 * @param {unknown} value
 */
function store(key, value) {
  const text = JSON.stringify(value, function (name, json) {
    if (this[name] instanceof Date) return { $date: json };
    return Buffer.isBuffer(this[name]) ? { $bytes: this[name].toString("base64") } : json;
  });
  writeFileSync(join(STORE, `${key}.json`), text);
}

/** @type {(workload: Workload) => Promise<import("../workloads/index.js").Request[]>} */
export const requestsOf = memoize((workload) => workload.requests(store));

/**
 * @param {Contender} contender
 * @param {Workload} workload
 * @param {Interface} transport
 * @param {Node} node
 * @param {string[]} [flags] For `nbmcp build`.
 * @returns {Promise<Launch>}
 */
export async function launchFor({ build, headers }, { entry, era = "2025" }, transport, node, flags) {
  return { args: await build(entry, transport, flags), era, headers, node: node.path, env: { BENCH_STORE: STORE } };
}

/**
 * @param {Contender} contender
 * @param {Workload} workload
 * @param {Interface} transport
 */
function canRun({ transports, eras, gives }, { era = "2025", needs }, transport) {
  return transports.includes(transport) && eras.includes(era) && (!needs || !gives || gives(needs, transport));
}

/**
 * Another checkout may lack a feature, which leaves a gap in its column. Any other failure fails the run.
 * @param {Contender} contender
 * @param {Error} error
 * @returns {undefined}
 */
function excuse({ kind, name }, error) {
  if (kind !== "against") throw error;
  console.error(`Left out for ${name}: ${error.message.slice(0, 300)}`);
}

/**
 * The workloads of one module and era share their processes, as the tools of a real server do.
 * @param {Workload[]} workloads
 * @param {Contender[]} contenders The floor first, and then nbmcp.
 * @param {Interface} transport
 * @param {Node} node
 * @param {boolean} checkOnly
 * @returns {Promise<Measurement[]>}
 */
export async function measureWorkloads(workloads, contenders, transport, node, checkOnly) {
  const groupOf = (/** @type {Workload} */ { entry, era }) => `${entry} ${era}`;
  const measurements = [];
  for (const key of new Set(workloads.map(groupOf))) {
    const group = workloads.filter((workload) => groupOf(workload) === key);
    const able = contenders.filter((one) => group.some((workload) => canRun(one, workload, transport)));
    const launches = await Promise.all(
      able.map((one) => launchFor(one, group[0], transport, node).catch((error) => excuse(one, error))),
    );
    const present = able.filter((_, at) => launches[at]);
    await withChannels(launches.filter(Boolean), transport, async (channels) => {
      for (const workload of group) {
        const requests = await requestsOf(workload);
        const loads = new Map(present.map((one, at) => [one, new Load(channels[at], workload, requests)]));
        for (const one of present) if (!canRun(one, workload, transport)) loads.delete(one);
        const sizes = await checkReplies(loads);
        const costs = await (checkOnly ? measureCosts([...loads.values()], 1, 0) : compareCosts([...loads.values()]));
        const byContender = new Map([...loads.keys()].map((one, at) => [one, costs[at]]));
        measurements.push({ workload, transport, node, ...sizes, costs: byContender });
      }
    });
  }
  return measurements;
}

/**
 * @param {Map<Contender, Load>} loads Loses those that are excused.
 * @returns {Promise<{ bytes: number, resultBytes: number }>}
 */
async function checkReplies(loads) {
  const [floor, nbmcp] = loads.values();
  if (floor.requests[0].method === "tools/list") {
    // The floor knows no schemas, so it repeats nbmcp's list.
    store("tools-list", JSON.stringify((await nbmcp.sample()).message.result).slice(1, -1));
  }
  const { bytes, message } = await floor.sample();
  // Servers that all failed alike would agree.
  if (Boolean(message.result.isError) !== Boolean(floor.workload.fails)) {
    throw floor.channel.server.failure(
      `a wrong reply in ${floor.workload.name}: ${JSON.stringify(message).slice(0, 500)}`,
    );
  }
  const right = await floor.learn(bytes);
  for (const [one, load] of [...loads].slice(1)) {
    await checkAgainst(load, bytes, right).catch((error) => excuse(one, error) ?? loads.delete(one));
  }
  return { bytes, resultBytes: Buffer.byteLength(JSON.stringify(message.result.structuredContent ?? null)) };
}
