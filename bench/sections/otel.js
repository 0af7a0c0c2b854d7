import { buildNbmcp, serverSource } from "../lib/build.js";
import { TRANSPORT_NAMES, withConnections } from "../lib/connect.js";
import { contender, launchesOf } from "../lib/contenders.js";
import { compareRates, speedsAgainst } from "../lib/rates.js";
import { WORKLOADS } from "../lib/workloads.js";
import { percent, withSpread } from "../report/format.js";
import { atLeast } from "../report/table.js";

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ quick, transports }) {
  const files = [
    (await launchesOf([contender("nbmcp")]))[0].args[0],
    await buildNbmcp(serverSource("tools.ts"), ["--with", "otel"]),
  ];
  /** @type {import("../lib/connect.js").Launch[]} */
  const launches = files.map((file) => ({ args: [file], era: "2025" }));
  const rows = [];
  const targets = [];
  for (const transport of transports) {
    const [plain, traced] = await withConnections(launches, transport, (all) =>
      compareRates(all, WORKLOADS.small, quick),
    );
    // The worse of the ratios by the clock and by processor time.
    const share = Math.min(...speedsAgainst(traced, plain));
    const name = `${TRANSPORT_NAMES[transport]} small`;
    rows.push([name, ...[plain, traced].map((rounds) => withSpread(rounds.map(({ perSecond }) => perSecond)))]);
    targets.push(atLeast(`${name}: with otel and no SDK, of the plain rate`, share, 0.9, percent));
  }
  return { tables: [{ columns: ["Calls a second", "plain", "--with otel, no SDK"], rows }], targets };
}
