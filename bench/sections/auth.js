import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildNbmcp, serverSource } from "../lib/build.js";
import { withConnections } from "../lib/connect.js";
import { contender, launchesOf } from "../lib/contenders.js";
import { HttpClient } from "../lib/http-client.js";
import { startIssuer } from "../lib/issuer.js";
import { callText, FIRST_ID } from "../lib/messages.js";
import { compareRates } from "../lib/rates.js";
import { scratchFolder } from "../lib/scratch.js";
import { median } from "../lib/stats.js";
import { WORKLOADS } from "../lib/workloads.js";
import { percent, withSpread } from "../report/format.js";
import { atLeast } from "../report/table.js";

const NAMES = ["plain", "JWT", "audit", "JWT and audit"];

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ quick }) {
  const plain = (await launchesOf([contender("nbmcp")]))[0].args[0];
  const guarded = await buildNbmcp(serverSource("tools.ts"), ["--with", "jwt,audit"]);
  const folder = scratchFolder("audit");
  const logs = ["alone.jsonl", "both.jsonl"].map((name) => join(folder, name));
  const countLines = () => logs.map((log) => readFileSync(log, "latin1").split("\n").length - 1);
  let warmUpLines = [0, 0];
  const issuer = await startIssuer();
  const headers = { Authorization: `Bearer ${issuer.token}` };
  /** @type {import("../lib/connect.js").Launch[]} */
  const launches = [
    { args: [plain], era: "2025" },
    { args: [guarded, ...issuer.flags], era: "2025", headers },
    { args: [guarded, "--audit", logs[0]], era: "2025" },
    { args: [guarded, ...issuer.flags, "--audit", logs[1]], era: "2025", headers },
  ];
  const rounds = await withConnections(launches, "http", async (connections) => {
    await checkGuarded(/** @type {HttpClient} */ (connections[3].client));
    return compareRates(connections, WORKLOADS.small, quick, () => {
      warmUpLines = countLines();
    });
  }).finally(issuer.close);

  for (const [at, lines] of countLines().entries()) {
    const answered = rounds[2 + at].reduce((sum, { calls }) => sum + calls, 0);
    const recorded = lines - warmUpLines[at];
    if (recorded < answered) throw new Error(`An audit log has ${recorded} lines for over ${answered} calls.`);
  }

  const rates = rounds.map((samples) => samples.map(({ perSecond }) => perSecond));
  const shares = rates.map((samples) => median(samples) / median(rates[0]));
  const rows = NAMES.map((name, at) => [name, withSpread(rates[at]), percent(shares[at])]);
  return {
    tables: [{ columns: ["HTTP small", "Calls a second", "Of plain"], rows }],
    targets: [atLeast("with a JWT and audit, of the plain rate", shares[3], 0.7, percent)],
  };
}

/**
 * A server that let anyone in would be measured doing less.
 * @param {HttpClient} client
 */
async function checkGuarded({ url, era }) {
  const stranger = new HttpClient(url, era);
  const call = WORKLOADS.small;
  const { statusCode } = (await stranger.post(callText(era, call, FIRST_ID), stranger.headersFor(call))).resume();
  stranger.close();
  if (statusCode !== 401) throw new Error(`A call without a token got HTTP ${statusCode}.`);
}
