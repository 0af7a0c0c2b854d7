import { buildNbmcp, bundle, serverSource } from "./build.js";

/** @import { Launch, Transport } from "./connect.js" */
/** @import { Era } from "./messages.js" */

/**
 * @typedef {object} Contender
 * @property {string} key For `--only`.
 * @property {string} name
 * @property {"floor" | "nbmcp" | "peer"} kind
 * @property {Era} era
 * @property {Transport[]} transports
 * @property {() => Promise<string>} file Builds it, once.
 * @property {Record<string, string>} [headers]
 * @property {boolean} [isExtra] A peer in its slower era, which runs only when it is named.
 */

/** The SDKs hold the whole of zod already, and v2 wants schemas made with it. */
export const FULL_ZOD = { "zod/mini": "zod" };

/** @type {Transport[]} */
const BOTH = ["stdio", "http"];

/**
 * @param {() => Promise<string>} build
 * @returns {() => Promise<string>}
 */
function once(build) {
  /** @type {Promise<string> | undefined} */
  let built;
  return () => {
    built ??= build();
    return built;
  };
}

const floor = once(() => bundle(serverSource("floor.js")));
const nbmcp = once(() => buildNbmcp(serverSource("tools.ts")));
const sdkV2 = once(() => bundle(serverSource("sdk-v2.js"), FULL_ZOD));
const sdkV1 = once(() => bundle(serverSource("sdk-v1.js"), FULL_ZOD));
const tmcp = once(() => bundle(serverSource("tmcp.js")));
const mcpLite = once(() => bundle(serverSource("mcp-lite.js")));

/** @type {Contender[]} */
export const CONTENDERS = [
  { key: "floor", name: "floor", kind: "floor", era: "2025", transports: BOTH, file: floor },
  { key: "nbmcp", name: "nbmcp", kind: "nbmcp", era: "2025", transports: BOTH, file: nbmcp },
  { key: "sdk-v2", name: "SDK v2", kind: "peer", era: "2025", transports: BOTH, file: sdkV2 },
  { key: "sdk-v1", name: "SDK v1", kind: "peer", era: "2025", transports: BOTH, file: sdkV1 },
  { key: "tmcp", name: "tmcp", kind: "peer", era: "2025", transports: BOTH, file: tmcp },
  {
    key: "mcp-lite",
    name: "mcp-lite",
    kind: "peer",
    era: "2025",
    transports: ["http"],
    file: mcpLite,
    // It streams to any client that accepts streams, which is slower.
    headers: { Accept: "application/json" },
  },
  { key: "floor-2026", name: "floor, 2026", kind: "floor", era: "2026", transports: BOTH, file: floor },
  { key: "nbmcp-2026", name: "nbmcp, 2026", kind: "nbmcp", era: "2026", transports: BOTH, file: nbmcp },
  { key: "sdk-v2-2026", name: "SDK v2, 2026", kind: "peer", era: "2026", transports: BOTH, file: sdkV2, isExtra: true },
  { key: "tmcp-2026", name: "tmcp, 2026", kind: "peer", era: "2026", transports: BOTH, file: tmcp, isExtra: true },
];

/**
 * @param {string} key
 * @returns {Contender}
 */
export function contender(key) {
  const found = CONTENDERS.find((one) => one.key === key);
  if (found === undefined) throw new Error(`There is no contender "${key}".`);
  return found;
}

/**
 * @param {Contender[]} contenders
 * @returns {Promise<Launch[]>}
 */
export function launchesOf(contenders) {
  return Promise.all(
    contenders.map(async ({ file, era, kind, headers }) => ({
      args: [await file()],
      era,
      isFloor: kind === "floor",
      headers,
    })),
  );
}

/**
 * The floor that gets the same requests and gives the same replies, if it runs.
 * @param {Contender} one
 * @param {Contender[]} contenders
 * @returns {Contender | undefined}
 */
export function floorOf({ era }, contenders) {
  return contenders.find((other) => other.kind === "floor" && other.era === era);
}
