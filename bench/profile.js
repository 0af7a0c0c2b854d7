// Profiles an unminified build under each workload.

import { readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { KEPT } from "./lib/build.js";
import { withChannels } from "./lib/channels.js";
import { TRANSPORT_NAMES } from "./lib/connect.js";
import { contender } from "./lib/contenders.js";
import { Load } from "./lib/load.js";
import { launchFor, requestsOf } from "./lib/workload-runs.js";
import { figure } from "./report/format.js";
import { markdownTable } from "./report/table.js";

const SAMPLE_MICROSECONDS = 250;
const SHOWN = 25;

/** @param {import("./options.js").Options} options */
export async function profile({ interfaces, workloads, heldOut, nodes, quick }) {
  for (const transport of interfaces) {
    for (const workload of [...workloads, ...heldOut]) {
      for (const node of nodes) {
        console.log(`${markdownTable(await profileOne(workload, transport, node, quick ? 1.5 : 5))}\n`);
      }
    }
  }
}

/**
 * @param {import("./workloads/index.js").Workload} workload
 * @param {import("./lib/connect.js").Interface} transport
 * @param {import("./options.js").Node} node
 * @param {number} seconds
 * @returns {Promise<import("./report/table.js").Table>}
 */
async function profileOne(workload, transport, node, seconds) {
  const name = `${transport}-${workload.name}-${node.major}.cpuprofile`;
  const launch = await launchFor(contender("nbmcp"), workload, transport, node, ["--no-minify"]);
  const flags = [`--cpu-prof-dir=${KEPT}`, `--cpu-prof-name=${name}`, `--cpu-prof-interval=${SAMPLE_MICROSECONDS}`];
  const profiled = { ...launch, args: ["--cpu-prof", ...flags, ...launch.args] };
  const requests = await requestsOf(workload);
  // V8 stamps its samples with the same monotonic clock.
  const now = () => Number(process.hrtime.bigint() / 1000n);
  const span = await withChannels([profiled], transport, async ([channel]) => {
    const load = new Load(channel, workload, requests);
    await load.learn((await load.sample()).bytes);
    await load.warmUp();
    const [from, warmCalls, warmMs] = [now(), load.calls, channel.server.busyMs()];
    await load.run(seconds);
    return { from, to: now(), callNs: ((channel.server.busyMs() - warmMs) * 1e6) / (load.calls - warmCalls) };
  });
  const path = join(KEPT, name);
  const file = relative(".", String(launch.args.find((arg) => arg.startsWith(KEPT))));
  return {
    caption: `${workload.name}, ${TRANSPORT_NAMES[transport]}, ${node.name}: ${relative(".", path)}, of ${file}`,
    columns: ["Function", "Self time", "ns a call"],
    rows: topRows(JSON.parse(readFileSync(path, "utf8")), span),
  };
}

/**
 * A function that V8 has inlined may count toward its caller. Time spent waiting for requests is left out.
 * @param {import("node:inspector").Profiler.Profile} profile
 * @param {{ from: number, to: number, callNs: number }} span
 * @returns {string[][]}
 */
function topRows({ nodes, samples = [], timeDeltas = [], startTime }, { from, to, callNs }) {
  const names = new Map(
    nodes.map(({ id, callFrame: { functionName, url, lineNumber } }) => {
      const place = url === "" ? "" : ` ${url.startsWith("node:") ? url : basename(url)}:${lineNumber + 1}`;
      return [id, (functionName || "(anonymous)") + place];
    }),
  );
  /** @type {Map<string, number>} */
  const counts = new Map();
  let time = startTime;
  let total = 0;
  for (const [at, id] of samples.entries()) {
    time += timeDeltas[at];
    const name = String(names.get(id));
    if (time < from || time > to || name === "(idle)") continue;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    total++;
  }
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, SHOWN)
    .map(([name, count]) => [name, `${((count / total) * 100).toFixed(1)}%`, figure((count / total) * callNs)]);
}
