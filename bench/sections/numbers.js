// The rows workload with other numbers in it, since printing them is much of a serializer's time.

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildNbmcp, bundle, serverSource } from "../lib/build.js";
import { TRANSPORT_NAMES, withConnections } from "../lib/connect.js";
import { compareRates, speedsAgainst } from "../lib/rates.js";
import { scratchFolder } from "../lib/scratch.js";
import { rowsOf } from "../lib/workloads.js";
import { times } from "../report/format.js";

const DIVISORS = { "whole numbers": 1, "two decimals": 100, "three decimals": 1000, "full precision": 97 };

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ quick, transports }) {
  const rows = [];
  for (const [name, divisor] of Object.entries(DIVISORS)) {
    const launches = await launchesWith(divisor);
    const row = [name];
    for (const transport of transports) {
      const [floor, nbmcp] = await withConnections(launches, transport, (both) =>
        compareRates(both, rowsOf(1000, divisor), quick),
      );
      row.push(times(Math.min(...speedsAgainst(nbmcp, floor))));
    }
    rows.push(row);
  }
  const columns = ["`score` holds", ...transports.map((transport) => `${TRANSPORT_NAMES[transport]} rows`)];
  return { tables: [{ caption: "nbmcp against the floor:", columns, rows }], targets: [] };
}

/**
 * The floor and nbmcp, on a copy of the tools that divides each score by `divisor`.
 * @param {number} divisor
 * @returns {Promise<import("../lib/connect.js").Launch[]>}
 */
async function launchesWith(divisor) {
  const folder = scratchFolder("numbers");
  for (const name of ["floor.js", "common.js"]) copyFileSync(serverSource(name), join(folder, name));
  const tools = join(folder, "tools.ts");
  writeFileSync(tools, readFileSync(serverSource("tools.ts"), "utf8").replace(") / 100,", `) / ${divisor},`));
  return [
    { args: [await bundle(join(folder, "floor.js"))], era: "2025", isFloor: true },
    { args: [await buildNbmcp(tools)], era: "2025" },
  ];
}
