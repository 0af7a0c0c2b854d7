import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { TRANSPORT_NAMES } from "./lib/connect.js";
import { CONTENDERS, otherCheckout } from "./lib/contenders.js";
import { WORKLOADS } from "./workloads/tuned.js";

/** @typedef {{ path: string, version: string, major: number, name: string }} Node */

/**
 * @typedef {object} Options
 * @property {string[]} sections
 * @property {import("./lib/contenders.js").Contender[]} contenders The floor, nbmcp, any other checkout, and the peers.
 * @property {ReturnType<typeof otherCheckout> | undefined} against
 * @property {import("./lib/connect.js").Interface[]} interfaces
 * @property {import("./lib/connect.js").Transport[]} transports Those of `interfaces` that a default build has.
 * @property {Node[]} nodes The oldest first.
 * @property {import("./workloads/index.js").Workload[]} workloads Those that nbmcp is tuned on.
 * @property {import("./workloads/index.js").Workload[]} heldOut Empty unless asked for.
 * @property {boolean} isNarrowed Workloads are named, so each runs on every chosen interface and Node.
 * @property {boolean} quick
 * @property {boolean} check
 * @property {boolean} write
 * @property {boolean} profile
 * @property {boolean} help
 */

const INTERFACES = Object.keys(TRANSPORT_NAMES);
const KEYS = CONTENDERS.map(({ key }) => key);

/**
 * @param {string[]} sections
 * @returns {string}
 */
export function helpText(sections) {
  return `Usage: npm run bench -- [section…] [options]

Sections, all by default: ${sections.join(" ")}

  --node path        a Node to run the servers on; repeat it for several
  --against folder   also measure nbmcp as another built checkout has it
  --held-out         also run the workloads that nbmcp is not tuned on
  --workload a,b     ${WORKLOADS.map(({ name }) => name).join(" ")}
  --transport a,b    ${INTERFACES.join(" ")}
  --only a,b         the servers to run beside the floor and nbmcp: ${KEYS.slice(2).join(" ")}
  --quick            short runs; unless they are named, no peers, and workloads on stdio alone
  --check            only check the replies to the workloads
  --write            put the tables in docs/performance.md, and draw docs/throughput.svg
  --profile          profile nbmcp under the workloads, in place of the sections`;
}

/**
 * @template {string} Name
 * @param {string} what
 * @param {string[] | undefined} given
 * @param {readonly Name[]} known
 * @returns {Name[] | undefined} In the order of `known`.
 */
function choose(what, given, known) {
  const names = given?.flatMap((text) => text.split(",")) ?? [];
  const unknown = names.find((name) => !known.some((one) => one === name));
  if (unknown !== undefined) throw new Error(`There is no ${what} "${unknown}". Choose from: ${known.join(", ")}.`);
  return names.length > 0 ? known.filter((name) => names.includes(name)) : undefined;
}

/**
 * @param {string} path
 * @returns {Node}
 */
function nodeAt(path) {
  const version = execFileSync(path, ["--version"], { encoding: "utf8" }).trim().slice(1);
  const major = Number.parseInt(version, 10);
  return { path, version, major, name: `Node ${major}` };
}

/**
 * @param {string[]} sections
 * @returns {Promise<Options>}
 */
export async function readOptions(sections) {
  const flag = /** @type {const} */ ({ type: "boolean", default: false });
  const list = /** @type {const} */ ({ type: "string", multiple: true });
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      ...{ quick: flag, check: flag, write: flag, profile: flag, help: flag, "held-out": flag },
      ...{ only: list, workload: list, transport: list, node: list, against: { type: "string" } },
    },
  });
  const { only, workload, transport, node, against: checkout, "held-out": wantsHeldOut, ...flags } = values;
  if (flags.write && (only || workload || transport || flags.profile || flags.check)) {
    throw new Error("--write takes whole sections: leave out --only, --workload, --transport, --check and --profile.");
  }
  const heldOut = wantsHeldOut ? (await import("./workloads/held-out.js")).WORKLOADS : [];
  const names = choose(
    "workload",
    workload,
    [...WORKLOADS, ...heldOut].map(({ name }) => name),
  );
  const isChosen = (/** @type {{ name: string }} */ { name }) => names?.includes(name) ?? true;
  const keys = choose("server", only, KEYS) ?? (flags.quick ? [] : KEYS);
  const against = checkout === undefined ? undefined : otherCheckout(checkout);
  const [floor, nbmcp, ...peers] = CONTENDERS;
  const named = choose("transport", transport, INTERFACES);
  return {
    ...flags,
    sections: choose("section", positionals, sections) ?? (names || flags.check ? ["throughput"] : sections),
    contenders: [floor, nbmcp, ...(against ? [against] : []), ...peers.filter(({ key }) => keys.includes(key))],
    against,
    interfaces: named ?? (flags.quick || flags.profile ? ["stdio"] : INTERFACES),
    transports: (named ?? INTERFACES).filter((name) => name === "stdio" || name === "http"),
    nodes: (node ?? [process.execPath]).map(nodeAt).sort((a, b) => a.major - b.major),
    workloads: WORKLOADS.filter(isChosen),
    heldOut: heldOut.filter(isChosen),
    isNarrowed: names !== undefined,
  };
}
