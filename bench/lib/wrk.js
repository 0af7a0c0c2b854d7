import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { callText, FIRST_ID } from "./messages.js";
import { templateOf } from "./replies.js";
import { scratchFolder } from "./scratch.js";

const CONNECTIONS = 32;
const SCRIPT = fileURLToPath(new URL("wrk.lua", import.meta.url));

/**
 * Loads the client's server through wrk, in the client's session. Throws if any reply is wrong or lost.
 * @param {import("./http-client.js").HttpClient} client
 * @param {import("./messages.js").Call} call
 * @param {import("./replies.js").Template} reply
 * @param {number} seconds wrk counts in whole seconds.
 * @returns {Promise<{ calls: number, ms: number }>}
 */
export async function loadHttp(client, call, reply, seconds) {
  const folder = scratchFolder("wrk");
  const request = templateOf(callText(client.era, call, FIRST_ID), FIRST_ID);
  for (const [name, { before, after }] of Object.entries({ request, reply })) {
    writeFileSync(join(folder, `${name}-before`), before);
    writeFileSync(join(folder, `${name}-after`), after);
  }
  const headers = Object.entries(client.headersFor(call)).flatMap(([name, value]) => ["-H", `${name}: ${value}`]);
  const load = ["-t1", `-c${CONNECTIONS}`, `-d${Math.ceil(seconds)}s`];
  const args = [...load, ...headers, "-s", SCRIPT, client.url, "--", folder, String(FIRST_ID)];
  const { stdout } = await promisify(execFile)("wrk", args).catch((error) => {
    throw error.code === "ENOENT" ? new Error("HTTP load needs wrk, which is not installed.") : error;
  });
  const [calls, microseconds, lost, wrong] =
    /^result (\d+) (\d+) (\d+) (\d+)/m.exec(stdout)?.slice(1).map(Number) ?? [];
  if (!(calls > 0) || lost > 0 || wrong > 0) throw new Error(`Wrong or lost replies under load:\n${stdout}`);
  // wrk leaves calls behind, which would run in the next server's turn.
  await client.call(call);
  return { calls, ms: microseconds / 1000 };
}
