import { statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildNbmcp } from "../lib/build.js";
import { contender, launchesOf } from "../lib/contenders.js";
import { toolsSource } from "../lib/generated-tools.js";
import { scratchFolder } from "../lib/scratch.js";
import { compareSmallCalls } from "../lib/small-call.js";
import { compareStarts } from "../lib/starts.js";
import { interleave, median, timed } from "../lib/stats.js";
import { bytes, figure, milliseconds, times, withSpread } from "../report/format.js";
import { atLeast, atMost } from "../report/table.js";

const COUNTS = [3, 100, 1000];
/** "As fast" allows for what two runs of one server differ by. */
const AS_FAST = 0.95;

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ nodes, quick }) {
  const entries = COUNTS.map((count) => {
    const entry = join(scratchFolder("tools"), "tools.ts");
    writeFileSync(entry, toolsSource(count));
    return entry;
  });
  /** @param {string} entry */
  const fileOf = (entry) => join(dirname(entry), "server.js");
  const builds = await interleave(entries, quick ? 1 : 3, (entry) => timed(() => buildNbmcp(entry, [], fileOf(entry))));

  /** @type {import("../lib/connect.js").Launch[]} */
  const launches = entries.map((entry) => ({ args: [fileOf(entry)], era: "2025" }));
  const [floor] = await launchesOf([contender("floor")]);
  /** @type {number[][][]} By Node, then the floor and each server. */
  const starts = [];
  for (const { path } of nodes) {
    const onNode = [floor, ...launches].map((launch) => ({ ...launch, node: path }));
    starts.push((await compareStarts(onNode, "stdio", quick)).map(({ ms }) => ms));
  }
  /** @param {number} at */
  const startCells = (at) => starts.map((servers) => withSpread(servers[at], milliseconds));
  const calls = await compareSmallCalls(launches, "stdio", quick);

  const rows = COUNTS.map((count, at) => [
    figure(count),
    withSpread(builds[at], milliseconds),
    bytes(statSync(fileOf(entries[at])).size),
    ...startCells(at + 1),
    `${figure(calls[at].cost)} µs`,
  ]);
  const floorRow = ["bare Node", "", "", ...startCells(0), ""];
  const startColumns = nodes.map(({ name }) => `First result, ${name}`);
  return {
    tables: [{ columns: ["Tools", "Build", "server.js", ...startColumns, "A small call"], rows: [floorRow, ...rows] }],
    targets: [
      atMost("1,000 tools: build against 100", median(builds[2]) / median(builds[1]), 5, times),
      ...starts.map((servers, at) =>
        atMost(
          `1,000 tools, ${nodes[at].name}: first result against the floor`,
          median(servers[3]) / median(servers[0]),
          1.6,
          times,
        ),
      ),
      atLeast("1,000 tools: speed of a call against 3", calls[0].cost / calls[2].cost, AS_FAST, times),
    ],
  };
}
