import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { buildNbmcp, CLI } from "../lib/build.js";
import { withConnections } from "../lib/connect.js";
import { githubDocument } from "../lib/github.js";
import { scratchFolder } from "../lib/scratch.js";
import { median, quantile } from "../lib/stats.js";
import { bytes, milliseconds, percent } from "../report/format.js";
import { atLeast, atMost } from "../report/table.js";

const { requests, heldOut } = JSON.parse(
  readFileSync(new URL("../../test/search/requests.json", import.meta.url), "utf8"),
);

/**
 * One search after another, each timed from the request to the parsed reply.
 * @param {import("../lib/connect.js").Connection} connection
 * @param {Record<string, string[]>} labelled The right tools for each query.
 * @returns {Promise<{ share: number, times: number[] }>}
 */
async function searchAll({ client }, labelled) {
  const times = [];
  let hits = 0;
  for (const [query, right] of Object.entries(labelled)) {
    const start = performance.now();
    const { message } = await client.call({ tool: "search_tools", args: { query } });
    times.push(performance.now() - start);
    if (message.result.structuredContent.tools.some(({ name }) => right.includes(name))) hits++;
  }
  return { share: hits / times.length, times };
}

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ nodes, quick }) {
  const entry = join(scratchFolder("search"), "api.ts");
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, "openapi", await githubDocument(), "-o", entry]);
  const launch = {
    args: [await buildNbmcp(entry, ["--with", "search"]), "--tool-search"],
    era: "2026",
    node: nodes.at(-1).path,
  };
  return withConnections([launch], "stdio", async ([connection]) => {
    const first = await searchAll(connection, requests);
    const other = await searchAll(connection, heldOut);
    const times = [];
    const busyBefore = connection.server.busyMs();
    for (let round = 0; round < (quick ? 1 : 10); round++) times.push(...(await searchAll(connection, requests)).times);
    const rows = [
      ["Right tool among the first five, 100 requests", percent(first.share)],
      ["The same, 40 requests that were not used for tuning", percent(other.share)],
      ["First search, which builds the index", milliseconds(first.times[0])],
      ["Later searches, median", milliseconds(median(times))],
      ["Later searches, 95th percentile", milliseconds(quantile(times, 0.95))],
      ["Later searches, main thread for each", milliseconds((connection.server.busyMs() - busyBefore) / times.length)],
      ["Resident memory after them", bytes(connection.server.memory().resident)],
    ];
    return {
      tables: [{ columns: [`GitHub's API, ${/Wrote ([\d,]+) tools/.exec(stdout)?.[1]} tools`, ""], rows }],
      targets: [
        atLeast("right tool among the first five", first.share, 0.9, percent),
        atMost("a search, 95th percentile", quantile(times, 0.95), 5, milliseconds),
      ],
    };
  });
}
