import { TRANSPORT_NAMES } from "../lib/connect.js";
import { measureWorkloads } from "../lib/workload-runs.js";
import { bytes, figure, times } from "../report/format.js";

export async function run({ workloads, contenders, interfaces, nodes, quick, isNarrowed }) {
  const tables = [];
  for (const transport of interfaces) {
    const chosen = workloads.filter(({ everywhere }) => everywhere || isNarrowed || transport === "stdio");
    for (const node of nodes) {
      const measured = await measureWorkloads(chosen, contenders, transport, node, quick);
      const [floor, ...others] = contenders.filter(({ transports }) => transports.includes(transport));
      tables.push({
        caption: `${TRANSPORT_NAMES[transport]}, ${node.name}. Speed against the floor, and microseconds a call:`,
        columns: ["Workload", "Size", "floor", ...others.map(({ name }) => name)],
        rows: measured.map(({ workload, bytes: size, costs }) => [
          workload.name,
          bytes(size),
          figure(costs.get(floor)),
          ...others.map((one) =>
            costs.has(one) ? `${times(costs.get(floor) / costs.get(one))} (${figure(costs.get(one))})` : "",
          ),
        ]),
      });
    }
  }
  return { tables, targets: [] };
}
