import { measureWorkloads } from "../lib/workload-runs.js";
import { chartOf, detailTables, pageTables } from "../report/throughput-tables.js";
import { throughputTargets } from "../report/throughput-targets.js";

/**
 * To keep a full run short, only some workloads run beyond stdio, and the other servers run only on stdio and
 * HTTP on the newest Node.
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run(options) {
  const { workloads, heldOut, contenders, interfaces, nodes, quick, check, isNarrowed } = options;
  const measurements = [];
  for (const transport of interfaces) {
    const chosen = [...workloads, ...heldOut].filter(
      ({ everywhere }) => everywhere || isNarrowed || transport === "stdio",
    );
    for (const node of nodes) {
      const hasAll = isNarrowed || quick || (node === nodes.at(-1) && options.transports.includes(transport));
      const present = hasAll ? contenders : contenders.slice(0, 2);
      measurements.push(...(await measureWorkloads(chosen, present, transport, node, check)));
    }
  }
  if (check) {
    console.log(`Every reply was right, in ${measurements.length} runs of a workload.`);
    return { tables: [], targets: [] };
  }
  const isWhole = !isNarrowed && interfaces.includes("stdio") && interfaces.includes("http");
  return {
    details: detailTables(measurements, options),
    tables: isWhole ? pageTables(measurements, options) : [],
    targets: throughputTargets(measurements, options),
    chart: isWhole ? chartOf(measurements, options) : undefined,
  };
}
