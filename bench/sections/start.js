import { statSync } from "node:fs";
import { TRANSPORT_NAMES } from "../lib/connect.js";
import { launchesOf } from "../lib/contenders.js";
import { compareStarts } from "../lib/starts.js";
import { median } from "../lib/stats.js";
import { bytes, milliseconds, times, withSpread } from "../report/format.js";
import { atMost } from "../report/table.js";

/**
 * Every server gets the same requests: the handshake, and one small call.
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ contenders, transports, nodes, quick }) {
  const tables = [];
  const details = [];
  const targets = [];
  for (const transport of transports) {
    const label = TRANSPORT_NAMES[transport];
    const present = contenders.filter((one) => one.transports.includes(transport));
    const sizes = (await launchesOf(present)).map(({ args: [file] }) => statSync(file).size);
    const against = present.findIndex(({ kind }) => kind === "against");
    const byNode = [];
    for (const node of nodes) {
      const starts = await compareStarts(await launchesOf(present, { node: node.path }), transport, quick);
      const [floor, nbmcp] = starts.map(({ ms }) => median(ms));
      targets.push(atMost(`${label}, ${node.name}: first result against the floor`, nbmcp / floor, 1.15, times));
      if (against >= 0) {
        const subject = `${label}, ${node.name}: first result against ${present[against].name}`;
        targets.push(atMost(subject, nbmcp / median(starts[against].ms), 1.05, times));
      }
      byNode.push(starts);
    }
    const names = nodes.map(({ name }) => name);
    const columns = [`First result on ${label}`, ...names, `Memory, ${names.at(-1)}`, "File"];
    const rows = present.map(({ name }, at) => [
      name,
      ...byNode.map((starts) => withSpread(starts[at].ms, milliseconds)),
      bytes(median(byNode.at(-1)[at].resident)),
      bytes(sizes[at]),
    ]);
    if (against >= 0) details.push({ columns, rows: rows.splice(against, 1) });
    tables.push({ columns, rows });
  }
  return { tables, details, targets };
}
