// Every contender on every transport under every workload.

import { TRANSPORT_NAMES, withConnections } from "./connect.js";
import { launchesOf } from "./contenders.js";
import { WORKLOADS } from "./workloads.js";

/** @import { Contender } from "./contenders.js" */

/**
 * @template Result
 * @typedef {object} Column
 * @property {string} name
 * @property {import("./connect.js").Transport} transport
 * @property {string} workload
 * @property {Map<Contender, Result>} results Only of the contenders that have the transport.
 */

/**
 * Each column has fresh processes, so that no workload shapes the code that another runs on.
 * @template Result
 * @param {import("../options.js").Options} options
 * @param {(connections: import("./connect.js").Connection[], call: import("./messages.js").Call) => Promise<Result[]>} measure
 * @returns {Promise<Column<Result>[]>}
 */
export async function measureGrid({ contenders, transports, workloads }, measure) {
  const columns = [];
  for (const transport of transports) {
    const present = contenders.filter((one) => one.transports.includes(transport));
    const launches = await launchesOf(present);
    for (const workload of workloads) {
      const results = await withConnections(launches, transport, (all) => measure(all, WORKLOADS[workload]));
      const name = `${TRANSPORT_NAMES[transport]} ${workload}`;
      columns.push({ name, transport, workload, results: new Map(present.map((one, at) => [one, results[at]])) });
    }
  }
  return columns;
}

/**
 * @template Result
 * @param {string} caption
 * @param {Contender[]} contenders
 * @param {Column<Result>[]} columns
 * @param {(result: Result, contender: Contender, column: Column<Result>) => string} cell
 * @returns {import("../report/table.js").Table}
 */
export function gridTable(caption, contenders, columns, cell) {
  const rows = contenders.map((one) => [
    one.name,
    ...columns.map((column) => {
      const result = column.results.get(one);
      return result === undefined ? `no ${TRANSPORT_NAMES[column.transport]}` : cell(result, one, column);
    }),
  ]);
  return { caption, columns: ["", ...columns.map(({ name }) => name)], rows };
}
