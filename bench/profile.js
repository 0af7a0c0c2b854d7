// Profiles an unminified build under the load of the throughput section.

import { readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { buildNbmcp, serverSource } from "./lib/build.js";
import { TRANSPORT_NAMES, withConnections } from "./lib/connect.js";
import { measureRate } from "./lib/rates.js";
import { WORKLOADS } from "./lib/workloads.js";
import { figure } from "./report/format.js";
import { markdownTable } from "./report/table.js";

const FOLDER = fileURLToPath(new URL("dist", import.meta.url));
const SAMPLE_MICROSECONDS = 250;
const SHOWN = 20;

/** @param {import("./options.js").Options} options */
export async function profile({ contenders, transports, workloads, quick }) {
  const { era } = contenders.find(({ kind }) => kind === "nbmcp") ?? {};
  if (era === undefined) throw new Error("--profile needs nbmcp or nbmcp-2026 among the contenders.");
  const file = await buildNbmcp(serverSource("tools.ts"), ["--no-minify"], join(FOLDER, "server.cjs"));
  for (const transport of transports) {
    for (const workload of workloads) {
      const name = `${transport}-${workload}-${era}.cpuprofile`;
      const flags = [
        `--cpu-prof-dir=${FOLDER}`,
        `--cpu-prof-name=${name}`,
        `--cpu-prof-interval=${SAMPLE_MICROSECONDS}`,
      ];
      const { calls, perSecond } = await withConnections(
        [{ args: ["--cpu-prof", ...flags, file], era }],
        transport,
        ([connection]) => measureRate(connection, WORKLOADS[workload], quick ? 1 : 5),
      );
      const path = join(FOLDER, name);
      const caption = `${TRANSPORT_NAMES[transport]} ${workload}, ${figure(perSecond)} calls a second: ${relative(".", path)}`;
      const rows = topRows(JSON.parse(readFileSync(path, "utf8")), calls);
      console.log(`${markdownTable({ caption, columns: ["Function", "Self time", "ns a call"], rows })}\n`);
    }
  }
}

/**
 * A function that V8 has inlined may count toward its caller.
 * @param {import("node:inspector").Profiler.Profile} profile
 * @param {number} calls
 * @returns {string[][]}
 */
function topRows({ nodes, samples = [], timeDeltas = [], startTime, endTime }, calls) {
  const names = new Map(
    nodes.map(({ id, callFrame: { functionName, url, lineNumber } }) => {
      const place = url === "" ? "" : ` ${url.startsWith("node:") ? url : basename(url)}:${lineNumber + 1}`;
      return [id, (functionName || "(anonymous)") + place];
    }),
  );
  /** @type {Map<string, number>} */
  const selfTimes = new Map();
  for (const [at, id] of samples.entries()) {
    const name = String(names.get(id));
    selfTimes.set(name, (selfTimes.get(name) ?? 0) + (timeDeltas[at + 1] ?? 0));
  }
  return [...selfTimes]
    .sort(([, a], [, b]) => b - a)
    .slice(0, SHOWN)
    .map(([name, microseconds]) => [
      name,
      `${((microseconds / (endTime - startTime)) * 100).toFixed(1)}%`,
      figure((microseconds * 1000) / calls),
    ]);
}
