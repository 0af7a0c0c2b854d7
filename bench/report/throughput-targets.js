import { TRANSPORT_NAMES } from "../lib/connect.js";
import { contender } from "../lib/contenders.js";
import { bestPeer, speedOf } from "../lib/workload-runs.js";
import { times } from "./format.js";
import { atLeast } from "./table.js";
import { meanSpeed, setsOf, where } from "./throughput-tables.js";

/** @import { Measurement } from "../lib/workload-runs.js" */
/** @import { Target } from "./table.js" */

const NBMCP = contender("nbmcp");
const LARGE_RESULT_BYTES = 10_000;
const PLAIN_TOOL_SPEED = 0.85;
const LEAD_OVER_PEERS = 2;

/** @param {import("../options.js").Node} node From Node 25 on, the floor's `JSON.stringify` is much faster. */
const largeResultSpeed = ({ major }) => (major < 25 ? 1.7 : 1.2);

/**
 * @param {Measurement[]} measurements
 * @param {import("../options.js").Options} options
 * @returns {Target[]}
 */
export function throughputTargets(measurements, options) {
  return setsOf(measurements, options).flatMap(({ name, members }) =>
    options.interfaces.flatMap((transport) =>
      options.nodes.flatMap((node) => {
        const label = `${name}, ${TRANSPORT_NAMES[transport]}, ${node.name}`;
        const own = where(members, { transport, node });
        const large = own.filter(
          ({ workload, resultBytes }) => workload.kind === "typed" && resultBytes > LARGE_RESULT_BYTES,
        );
        const plain = own.filter(({ workload }) => workload.kind !== undefined);
        // The lead is not asked for where it would be above the floor.
        const contested = own.filter((one) => LEAD_OVER_PEERS * speedOf(one, bestPeer(one)) <= 1);
        return [
          // The other interfaces run too few of them for a mean.
          ...(large.length > 0 && transport === "stdio"
            ? [
                atLeast(
                  `${label}: ${large.length} typed results over 10 kB`,
                  meanSpeed(large, NBMCP),
                  largeResultSpeed(node),
                  times,
                ),
              ]
            : []),
          ...worst(`${label}: plain tools`, plain, (one) => speedOf(one, NBMCP), PLAIN_TOOL_SPEED),
          ...worst(
            `${label}: against the best peer`,
            contested,
            (one) => speedOf(one, NBMCP) / speedOf(one, bestPeer(one)),
            LEAD_OVER_PEERS,
          ),
        ];
      }),
    ),
  );
}

/**
 * @param {string} label
 * @param {Measurement[]} measurements
 * @param {(measurement: Measurement) => number} ratioOf
 * @param {number} limit
 * @returns {Target[]} None if there are no measurements.
 */
function worst(label, measurements, ratioOf, limit) {
  const [lowest] = measurements.toSorted((a, b) => ratioOf(a) - ratioOf(b));
  if (lowest === undefined) return [];
  const met = measurements.filter((one) => ratioOf(one) >= limit).length;
  return [
    atLeast(`${label}, ${met} of ${measurements.length}, worst ${lowest.workload.name}`, ratioOf(lowest), limit, times),
  ];
}
