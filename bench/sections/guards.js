import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildNbmcp } from "../lib/build.js";
import { withConnections } from "../lib/connect.js";
import { THREE_TOOLS } from "../lib/contenders.js";
import { HttpClient } from "../lib/http-client.js";
import { startIssuer } from "../lib/issuer.js";
import { callText, FIRST_ID } from "../lib/messages.js";
import { scratchFolder } from "../lib/scratch.js";
import { compareSmallCalls, SMALL_CALL } from "../lib/small-call.js";
import { figure, percent } from "../report/format.js";
import { atLeast } from "../report/table.js";

/**
 * What authentication, the audit log and tracing add to a small call on HTTP.
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ nodes, quick }) {
  const node = nodes.at(-1);
  const [plain, guarded, traced] = await Promise.all(
    [[], ["--with", "jwt,audit"], ["--with", "otel"]].map((flags) => buildNbmcp(THREE_TOOLS, flags)),
  );
  const folder = scratchFolder("audit");
  const logs = ["alone.jsonl", "both.jsonl"].map((name) => join(folder, name));
  const issuer = await startIssuer();
  const headers = { Authorization: `Bearer ${issuer.token}` };
  const builds = {
    "a default build": { args: [plain] },
    "a JWT": { args: [guarded, ...issuer.flags], headers },
    "an audit log": { args: [guarded, "--audit", logs[0]] },
    "a JWT and an audit log": { args: [guarded, ...issuer.flags, "--audit", logs[1]], headers },
    "`--with otel`, and no SDK": { args: [traced] },
  };
  const launches = Object.values(builds).map((launch) => ({ ...launch, era: "2025", node: node.path }));
  const measured = await withConnections([launches[1]], "http", ([{ client }]) => checkGuarded(client))
    .then(() => compareSmallCalls(launches, "http", quick))
    .finally(issuer.close);

  for (const [at, log] of logs.entries()) {
    const lines = readFileSync(log, "latin1").split("\n").length - 1;
    const { calls } = measured[2 + at];
    if (lines < calls) throw new Error(`An audit log has ${lines} lines for over ${calls} calls.`);
  }

  const shares = measured.map(({ cost }) => measured[0].cost / cost);
  const rows = Object.keys(builds).map((name, at) => [name, `${figure(measured[at].cost)} µs`, percent(shares[at])]);
  return {
    tables: [{ columns: [`A small call on HTTP, ${node.name}`, "Processor time", "Speed"], rows }],
    targets: [
      atLeast("with a JWT and audit, of the plain speed", shares[3], 0.7, percent),
      atLeast("with otel and no SDK, of the plain speed", shares[4], 0.9, percent),
    ],
  };
}

/**
 * A server that let anyone in would be measured doing less.
 * @param {HttpClient} client
 */
async function checkGuarded({ url, era }) {
  const stranger = new HttpClient(url, era);
  const call = SMALL_CALL;
  const { statusCode } = (await stranger.post(callText(era, call, FIRST_ID), stranger.headersFor(call))).resume();
  stranger.close();
  if (statusCode !== 401) throw new Error(`A call without a token got HTTP ${statusCode}.`);
}
