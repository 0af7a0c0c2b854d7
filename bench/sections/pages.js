import { buildNbmcp, serverSource } from "../lib/build.js";
import { TRANSPORT_NAMES, withConnections } from "../lib/connect.js";
import { bytes, figure } from "../report/format.js";
import { atMost } from "../report/table.js";

const ROW_LENGTH = 200;
const TOOLS = { rows: "on the main thread", rows_in_thread: "in a worker thread" };

/**
 * Follows the cursors to the end, and checks that every row comes once and in order.
 * @param {import("../lib/connect.js").Connection} connection
 * @param {string} tool
 * @param {number} count
 * @returns {Promise<{ pages: number, seconds: number, peak: number }>}
 */
async function readAll({ client, server }, tool, count) {
  const start = performance.now();
  let pages = 0;
  let next = 0;
  for (let args = { count, length: ROW_LENGTH }; args; pages++) {
    const { message, text } = await client.call({ tool, args });
    const { result, nextCursor } = message.result?.structuredContent ?? {};
    const isRight = result?.every((row) => row.index === next++ && row.text.length === ROW_LENGTH);
    if (!isRight) throw server.failure(`a wrong page: ${text.slice(0, 500)}`);
    args = nextCursor && { cursor: nextCursor };
  }
  if (next !== count) throw server.failure(`the pages ended after ${next} of ${count} rows`);
  return { pages, seconds: (performance.now() - start) / 1000, peak: server.memory().peak };
}

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ transports, nodes, quick }) {
  const launch = { args: [await buildNbmcp(serverSource("pages.ts"))], era: "2026", node: nodes.at(-1).path };
  const total = quick ? 10e6 : 100e6;
  const rows = [];
  const targets = [];
  for (const transport of transports) {
    for (const [tool, place] of Object.entries(TOOLS)) {
      const read = ([connection]) => readAll(connection, tool, total / ROW_LENGTH);
      const { pages, seconds, peak } = await withConnections([launch], transport, read);
      const name = `${bytes(total)} ${place}, ${TRANSPORT_NAMES[transport]}`;
      rows.push([name, figure(pages), `${figure(seconds)} s`, bytes(peak)]);
      targets.push(atMost(`${name}: peak resident`, peak, 150e6, bytes));
    }
  }
  return { tables: [{ columns: ["", "Pages", "Time", "Peak resident"], rows }], targets };
}
