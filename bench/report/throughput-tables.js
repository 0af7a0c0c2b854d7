// The measurements of the workloads as tables, and as the chart.

import { TRANSPORT_NAMES } from "../lib/connect.js";
import { contender } from "../lib/contenders.js";
import { geometricMean } from "../lib/stats.js";
import { bestPeer, speedOf } from "../lib/workload-runs.js";
import { drawChart } from "./chart.js";
import { bytes, figure, times } from "./format.js";

/** @import { Contender } from "../lib/contenders.js" */
/** @import { Measurement } from "../lib/workload-runs.js" */
/** @import { Options } from "../options.js" */
/** @import { Table } from "./table.js" */

const NBMCP = contender("nbmcp");

/**
 * @param {Measurement[]} measurements
 * @param {Partial<Measurement>} wanted
 * @returns {Measurement[]}
 */
export function where(measurements, wanted) {
  return measurements.filter((one) => Object.entries(wanted).every(([key, value]) => one[key] === value));
}

/**
 * @param {Measurement[]} measurements
 * @param {Options} options
 * @returns {{ name: string, members: Measurement[] }[]} The tuned workloads and the held-out ones, where any ran.
 */
export function setsOf(measurements, { workloads, heldOut }) {
  return Object.entries({ Tuned: workloads, "Held-out": heldOut })
    .map(([name, set]) => ({ name, members: measurements.filter(({ workload }) => set.includes(workload)) }))
    .filter(({ members }) => members.length > 0);
}

/**
 * @param {Measurement[]} measurements
 * @param {Contender} one
 * @returns {number} NaN unless it ran them all.
 */
export function meanSpeed(measurements, one) {
  return geometricMean(measurements.map((measurement) => speedOf(measurement, one)));
}

/** @param {number} speed */
const cell = (speed) => (Number.isNaN(speed) ? "" : times(speed));

/**
 * Every figure, for the terminal.
 * @param {Measurement[]} measurements
 * @param {Options} options
 * @returns {Table[]}
 */
export function detailTables(measurements, options) {
  const [floor, ...others] = options.contenders;
  return setsOf(measurements, options).flatMap(({ name, members }) =>
    options.interfaces.flatMap((transport) =>
      options.nodes.map((node) => {
        const own = where(members, { transport, node });
        const present = others.filter((one) => own.some(({ costs }) => costs.has(one)));
        const rows = own.map((measurement) => {
          const { workload, costs } = measurement;
          const cells = present.map((one) =>
            costs.has(one) ? `${times(speedOf(measurement, one))} (${figure(costs.get(one))})` : "",
          );
          return [workload.name, bytes(measurement.bytes), figure(costs.get(floor)), ...cells];
        });
        const means = present.map((one) =>
          cell(
            meanSpeed(
              own.filter(({ costs }) => costs.has(one)),
              one,
            ),
          ),
        );
        return {
          caption: `${name}, ${TRANSPORT_NAMES[transport]}, ${node.name}. Speed against the floor, and microseconds a call:`,
          columns: ["Workload", "Size", "floor", ...present.map((one) => one.name)],
          rows: rows.length > 1 ? [...rows, ["geometric mean", "", "", ...means]] : rows,
        };
      }),
    ),
  );
}

/**
 * Means are comparable only over the same workloads, so these are the ones that every server there can run.
 * @param {Measurement[]} measurements
 * @param {Options} options
 * @returns {{ transport: string, sets: ReturnType<typeof setsOf> }[]} On the newest Node.
 */
function sharedWorkloads(measurements, options) {
  return options.transports.map((transport) => {
    const peers = options.contenders.filter(
      ({ kind, transports }) => kind === "peer" && transports.includes(transport),
    );
    const members = where(measurements, { transport, node: options.nodes.at(-1) }).filter(({ costs }) =>
      peers.every((peer) => costs.has(peer)),
    );
    const sets = setsOf(members, options);
    return {
      transport: TRANSPORT_NAMES[transport],
      sets: sets.length > 1 ? [{ name: "All", members }, ...sets] : sets,
    };
  });
}

/**
 * @param {Measurement[]} measurements
 * @param {Options} options
 * @returns {Table[]}
 */
export function pageTables(measurements, options) {
  const { contenders, interfaces, nodes } = options;
  const newest = nodes.at(-1);
  const servers = contenders.filter(({ kind }) => kind === "nbmcp" || kind === "peer");
  const nodeNames = nodes.map(({ name }) => name);
  /** @param {Measurement[]} members */
  const byNode = (members) => nodes.map((node) => cell(meanSpeed(where(members, { node }), NBMCP)));
  const besidePeers = {
    caption: `Speed against bare Node on ${newest.name}, as the geometric mean of the workloads that every framework can run:`,
    columns: ["", "Workloads", ...servers.map(({ name }) => name)],
    rows: sharedWorkloads(measurements, options).flatMap(({ transport, sets }) =>
      sets.map(({ name, members }) => [
        `${transport}, ${name.toLowerCase()}`,
        String(members.length),
        ...servers.map((one) => cell(meanSpeed(members, one))),
      ]),
    ),
  };
  const byInterface = {
    caption:
      "nbmcp against bare Node on each interface, as the geometric mean of the workloads that run on all of them:",
    columns: ["Interface", ...nodeNames, `A small call, ${newest.name}`],
    rows: interfaces.map((transport) => {
      const members = where(measurements, { transport }).filter(({ workload }) => workload.everywhere);
      const [small] = where(members, { node: newest });
      return [TRANSPORT_NAMES[transport], ...byNode(members), `${figure(small.costs.get(NBMCP))} µs`];
    }),
  };
  const byWorkload = setsOf(where(measurements, { transport: "stdio" }), options).map(({ name, members }) => ({
    caption: `${name} workloads on stdio, against bare Node. The last two columns are on ${newest.name}:`,
    columns: ["Workload", "Size", ...nodeNames, "Best other framework", "nbmcp's time"],
    rows: [
      ...where(members, { node: newest }).map((measurement) => {
        const peer = bestPeer(measurement);
        return [
          measurement.workload.title,
          bytes(measurement.bytes),
          ...byNode(where(members, { workload: measurement.workload })),
          peer ? `${peer.name} ${times(speedOf(measurement, peer))}` : "",
          `${figure(measurement.costs.get(NBMCP))} µs`,
        ];
      }),
      ["**Geometric mean**", "", ...byNode(members), "", ""],
    ],
  }));
  return [besidePeers, byInterface, ...byWorkload];
}

/**
 * @param {Measurement[]} measurements
 * @param {Options} options
 * @returns {string}
 */
export function chartOf(measurements, options) {
  const shown = options.contenders.filter(({ kind }) => kind !== "against");
  return drawChart(
    `Speed on ${options.nodes.at(-1).name}`,
    shown,
    sharedWorkloads(measurements, options).map(({ transport, sets: [{ members }] }) => ({
      transport,
      title: `${transport}: geometric mean of ${members.length} workloads`,
      speeds: shown.map((one) => meanSpeed(members, one)),
    })),
  );
}
