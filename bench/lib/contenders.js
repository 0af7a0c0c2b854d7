import { basename, join, resolve } from "node:path";
import { bundle, CHECKOUT, keptBuild, serverSource } from "./build.js";
import { memoize } from "./memoize.js";

/** @import { Interface, Launch } from "./connect.js" */
/** @import { Era } from "./messages.js" */

/**
 * @typedef {object} Contender
 * @property {string} key For `--only`.
 * @property {string} name
 * @property {"floor" | "nbmcp" | "against" | "peer"} kind "against" is nbmcp as another checkout builds it.
 * @property {Era[]} eras
 * @property {Interface[]} transports
 * @property {(entry: string, transport: Interface, flags?: string[]) => Promise<string[]>} build Gives the arguments of
 *   `node` that serve a module. `flags` are for `nbmcp build`.
 * @property {(need: "signal" | "progress", transport: Interface) => boolean} [gives] What a function can have of its call.
 * @property {Record<string, string>} [headers]
 */

export const THREE_TOOLS = serverSource("tools.ts");

/** The SDKs hold the whole of zod already, and v2 wants schemas made with it. */
export const FULL_ZOD = { "zod/mini": "zod" };

/** @type {Era[]} */
const BOTH_ERAS = ["2025", "2026"];
/** @type {Interface[]} */
const ALL_INTERFACES = ["stdio", "http", "ws", "handler-node", "handler-fetch"];

const bundleOnce = memoize(bundle);
const buildOnce = memoize(keptBuild);

/**
 * A server that is written by hand imports the module's functions, and their schemas, as "by-hand".
 * @param {string} server A file in bench/servers.
 * @param {Record<string, string>} [alias]
 * @returns {Contender["build"]}
 */
function byHand(server, alias) {
  return async (entry) => {
    const own = { "by-hand": entry.replace(/\.ts$/, ".by-hand.js"), nbmcp: join(CHECKOUT, "runtime/index.ts") };
    return [await bundleOnce(serverSource(server), { ...own, ...alias })];
  };
}

/**
 * @param {string} checkout
 * @returns {Contender["build"]}
 */
function compiledBy(checkout) {
  return async (entry, transport, flags = []) => {
    const [, form] = transport.split("handler-");
    const own = form ? ["--target", "handler"] : transport === "ws" ? ["--with", "ws"] : [];
    const file = await buildOnce(entry, [...own, ...flags], checkout);
    return form ? [serverSource("handler-host.js"), file, form] : [file];
  };
}

/** @type {Partial<Record<Interface, string>>} */
const FLOORS = { ws: "floor-ws.js", "handler-fetch": "floor-fetch.js" };

/** @type {Pick<Contender, "kind" | "transports" | "gives">} */
const SDK = {
  kind: "peer",
  transports: ["stdio", "http"],
  // Its JSON responses, which are its fastest, carry no notifications.
  gives: (need, transport) => need === "signal" || transport === "stdio",
};

/** @type {Contender[]} */
export const CONTENDERS = [
  {
    key: "floor",
    name: "bare Node",
    kind: "floor",
    eras: BOTH_ERAS,
    transports: ALL_INTERFACES,
    build: (entry, transport) => byHand(FLOORS[transport] ?? "floor.js")(entry, transport),
  },
  {
    key: "nbmcp",
    name: "nbmcp",
    kind: "nbmcp",
    eras: BOTH_ERAS,
    transports: ALL_INTERFACES,
    build: compiledBy(CHECKOUT),
  },
  { ...SDK, key: "sdk-v2", name: "SDK v2", eras: BOTH_ERAS, build: byHand("sdk-v2.js", FULL_ZOD) },
  { ...SDK, key: "sdk-v1", name: "SDK v1", eras: ["2025"], build: byHand("sdk-v1.js", FULL_ZOD) },
  {
    key: "tmcp",
    name: "tmcp",
    kind: "peer",
    eras: BOTH_ERAS,
    transports: ["stdio", "http"],
    build: byHand("tmcp.js"),
    gives: (need, transport) => need === "progress" || transport === "http",
  },
  {
    key: "mcp-lite",
    name: "mcp-lite",
    kind: "peer",
    eras: ["2025"],
    transports: ["http"],
    build: byHand("mcp-lite.js"),
    gives: () => false,
    // It streams to any client that accepts streams, which is slower.
    headers: { Accept: "application/json" },
  },
];

/**
 * @param {string} checkout
 * @returns {Contender & { checkout: string }}
 */
export function otherCheckout(checkout) {
  const path = resolve(checkout);
  return {
    ...contender("nbmcp"),
    key: "against",
    name: basename(path),
    kind: "against",
    build: compiledBy(path),
    checkout: path,
  };
}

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
 * The servers of the three tools, for stdio or HTTP.
 * @param {Contender[]} contenders
 * @param {Partial<Launch>} [settings] Such as `era` and `node`.
 * @returns {Promise<Launch[]>}
 */
export function launchesOf(contenders, settings) {
  return Promise.all(
    contenders.map(async ({ build, kind, headers }) => ({
      args: await build(THREE_TOOLS, "stdio"),
      era: "2025",
      isFloor: kind === "floor",
      headers,
      ...settings,
    })),
  );
}
