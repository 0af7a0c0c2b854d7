import { TRANSPORT_NAMES, withConnections } from "../lib/connect.js";
import { floorOf, launchesOf } from "../lib/contenders.js";
import { gridTable, measureGrid } from "../lib/grid.js";
import { compareRates, medianOf, speedsAgainst } from "../lib/rates.js";
import { INVALID_CALLS } from "../lib/workloads.js";
import { drawChart } from "../report/chart.js";
import { figure, percent, times, withSpread } from "../report/format.js";
import { atLeast } from "../report/table.js";

/** @import { Contender } from "../lib/contenders.js" */
/** @import { Rate } from "../lib/rates.js" */
/** @typedef {import("../lib/grid.js").Column<Rate[]>} Column */

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run(options) {
  const { contenders, quick } = options;
  await checkValidation(contenders.filter(({ kind }) => kind !== "floor"));
  const columns = await measureGrid(options, (connections, call) => compareRates(connections, call, quick));
  const compared = contenders.filter((one) => one.kind !== "floor" && floorOf(one, contenders));
  return {
    tables: [
      gridTable("Calls a second:", contenders, columns, (rates) => withSpread(rates.map((rate) => rate.perSecond))),
      gridTable("Against the floor of the same era:", compared, columns, (_, one, column) =>
        times(speedAgainst(column, one, floorOf(one, contenders))),
      ),
      gridTable(
        "Microseconds of the server's main thread a call, and how busy it was:",
        contenders,
        columns,
        (rates) => `${figure(medianOf(rates, "cost"))} (${percent(medianOf(rates, "busy"))})`,
      ),
    ],
    targets: columns.flatMap((column) => targetsOf(column, contenders)),
    chart: chartOf(columns, contenders),
  };
}

/**
 * A contender that skipped validation would be measured doing less.
 * @param {Contender[]} contenders
 */
async function checkValidation(contenders) {
  await withConnections(await launchesOf(contenders), "http", async (connections) => {
    for (const { server, client } of connections) {
      for (const call of INVALID_CALLS) {
        const { error, result } = (await client.call(call)).message;
        if (!error && !result.isError) throw server.failure(`it took invalid arguments for ${call.tool}`);
      }
    }
  });
}

/**
 * Time spent waiting for the driver makes two servers look more alike than they are. So that this never flatters
 * nbmcp, it gets the worse of its ratios by the clock and by processor time, and a peer gets the better.
 * @param {Column} column
 * @param {Contender} one
 * @param {Contender | undefined} rival
 * @returns {number}
 */
function speedAgainst({ results }, one, rival) {
  const [own, other] = [results.get(one), rival && results.get(rival)];
  if (!own || !other) return Number.NaN;
  return (one.kind === "nbmcp" ? Math.min : Math.max)(...speedsAgainst(own, other));
}

/**
 * @param {Column} column
 * @param {Contender[]} contenders
 * @returns {import("../report/table.js").Target[]}
 */
function targetsOf(column, contenders) {
  const sdk = contenders.find(({ key }) => key === "sdk-v2");
  const rivalsOf = (/** @type {Contender} */ one) => [
    { rival: floorOf(one, contenders), name: "the floor", limit: column.workload === "rows" ? 1 : 0.8 },
    { rival: column.workload === "small" ? sdk : undefined, name: "SDK v2", limit: 5 },
  ];
  return contenders
    .filter(({ kind }) => kind === "nbmcp")
    .flatMap((one) =>
      rivalsOf(one)
        .filter(({ rival }) => rival !== undefined)
        .map(({ rival, name, limit }) => {
          const ratio = speedAgainst(column, one, rival);
          return atLeast(`${column.name}: ${one.name} against ${name}`, ratio, limit, times);
        }),
    );
}

/**
 * The chart shows one era, the one that every contender speaks.
 * @param {Column[]} columns
 * @param {Contender[]} contenders
 * @returns {string}
 */
function chartOf(columns, contenders) {
  const shown = contenders.filter(({ era }) => era === "2025");
  return drawChart(
    shown.map(({ name, kind }) => ({ name: kind === "floor" ? "bare Node" : name, kind })),
    columns.map((column) => ({
      transport: TRANSPORT_NAMES[column.transport],
      workload: column.workload,
      rates: shown
        .map((one) => column.results.get(one))
        .map((rounds) => (rounds ? medianOf(rounds, "perSecond") : Number.NaN)),
    })),
  );
}
