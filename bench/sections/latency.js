import { gridTable, measureGrid } from "../lib/grid.js";
import { measureRate } from "../lib/rates.js";
import { singleCalls } from "../lib/single-calls.js";
import { interleave, quantile } from "../lib/stats.js";
import { figure } from "../report/format.js";

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run(options) {
  const { contenders, quick } = options;
  const columns = await measureGrid(options, async (connections, call) => {
    // Full load warms a server up sooner than single calls do.
    if (!quick) for (const connection of connections) await measureRate(connection, call, 0.5);
    await interleave(connections, 1, ({ client }) => singleCalls(client, call, 0.05));
    const rounds = await interleave(connections, quick ? 1 : 3, ({ client }) => singleCalls(client, call, 0.2));
    return rounds.map((samples) => samples.flat());
  });
  const table = gridTable("Microseconds for one call, p50 / p99:", contenders, columns, (samples) =>
    [0.5, 0.99].map((share) => figure(Math.round(quantile(samples, share) * 1000))).join(" / "),
  );
  return { tables: [table], targets: [] };
}
