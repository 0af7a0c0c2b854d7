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
export async function run({ quick }) {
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
  const [floorStart, ...starts] = await compareStarts([floor, ...launches], "stdio", quick);
  const calls = await compareSmallCalls(launches, "stdio", quick);

  const rows = COUNTS.map((count, at) => [
    figure(count),
    withSpread(builds[at], milliseconds),
    bytes(statSync(fileOf(entries[at])).size),
    withSpread(starts[at].ms, milliseconds),
    `${figure(calls[at].cost)} µs`,
  ]);
  const floorRow = ["floor", "", "", withSpread(floorStart.ms, milliseconds), ""];
  return {
    tables: [{ columns: ["Tools", "Build", "server.js", "First result", "A small call"], rows: [floorRow, ...rows] }],
    targets: [
      atMost("1,000 tools: build against 100", median(builds[2]) / median(builds[1]), 5, times),
      atMost("1,000 tools: first result against the floor", median(starts[2].ms) / median(floorStart.ms), 1.5, times),
      atLeast("1,000 tools: speed of a call against 3", calls[0].cost / calls[2].cost, AS_FAST, times),
    ],
  };
}
