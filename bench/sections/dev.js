import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI } from "../lib/build.js";
import { TRANSPORT_NAMES, withConnections } from "../lib/connect.js";
import { toolsSource } from "../lib/generated-tools.js";
import { scratchFolder } from "../lib/scratch.js";
import { median, timed } from "../lib/stats.js";
import { milliseconds, withSpread } from "../report/format.js";
import { atMost } from "../report/table.js";

const TOOLS = 50;
const POLL_MS = 5;
const BETWEEN_SAVES_MS = 400;
const GIVE_UP_MS = 60_000;

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ transports, quick }) {
  const rows = [];
  const targets = [];
  for (const transport of transports) {
    const samples = await measureSaves(transport, quick ? 2 : 9);
    const name = TRANSPORT_NAMES[transport];
    rows.push([name, withSpread(samples, milliseconds), milliseconds(samples[0]), milliseconds(Math.max(...samples))]);
    targets.push(atMost(`${name}: save to new code, ${TOOLS} tools`, median(samples), 500, milliseconds));
  }
  return { tables: [{ columns: ["", "Save to new code", "First save", "Slowest"], rows }], targets };
}

/**
 * @param {import("../lib/connect.js").Transport} transport
 * @param {number} saves
 * @returns {Promise<number[]>}
 */
function measureSaves(transport, saves) {
  const entry = join(scratchFolder("dev"), "tools.ts");
  const others = toolsSource(TOOLS - 1);
  /** @param {number} edit Each changes a signature as well as a body. */
  const save = (edit) =>
    writeFileSync(entry, `${others}\n/** @tool */\nexport const edition = (_${edit}?: string) => "edit ${edit}";\n`);

  save(0);
  return withConnections([{ args: [CLI, "dev", entry], era: "2025" }], transport, async ([connection]) => {
    await untilServed(connection, 0);
    const samples = [];
    for (let edit = 1; edit <= saves; edit++) {
      await sleep(BETWEEN_SAVES_MS);
      save(edit);
      samples.push(await timed(() => untilServed(connection, edit)));
    }
    return samples;
  });
}

/**
 * Until then, every call must be answered by the code before.
 * @param {import("../lib/connect.js").Connection} connection
 * @param {number} edit
 */
async function untilServed({ server, client }, edit) {
  for (const end = performance.now() + GIVE_UP_MS; performance.now() < end; await sleep(POLL_MS)) {
    const { text, message } = await client.call({ tool: "edition", args: {} });
    const served = message.result?.content[0].text;
    if (served === `edit ${edit}`) return;
    if (served !== `edit ${edit - 1}`) throw server.failure(`a wrong reply during a rebuild: ${text}`);
  }
  throw server.failure("the new code never came");
}
