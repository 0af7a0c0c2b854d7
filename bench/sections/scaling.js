import { setTimeout as sleep } from "node:timers/promises";
import { withConnections } from "../lib/connect.js";
import { contender, launchesOf } from "../lib/contenders.js";
import { HttpClient } from "../lib/http-client.js";
import { checkReply } from "../lib/replies.js";
import { interleave, median } from "../lib/stats.js";
import { orderOf, rowsOf, WORKLOADS } from "../lib/workloads.js";
import { bytes, figure, milliseconds, times } from "../report/format.js";
import { atMost } from "../report/table.js";

/** @import { Client, Transport } from "../lib/connect.js" */

/**
 * @typedef {object} Load
 * @property {string} name
 * @property {Transport} transport
 * @property {number} size The smaller of its two sizes.
 * @property {boolean} [needsProtocol] Whether the floor cannot take it.
 * @property {(client: Client, size: number) => Promise<void>} apply
 */

const FACTOR = 10;
const ROUNDS = 5;
const CALLS_PER_PAYLOAD = 3;
const AT_ONCE = 32;
/** For the server to finish what follows its last reply, such as closing connections. */
const SETTLE_MS = 50;

/** @type {Load[]} */
const LOADS = [
  { name: "items in, stdio", transport: "stdio", size: 5000, apply: (client, size) => send(client, orderOf(size)) },
  { name: "items in, HTTP", transport: "http", size: 5000, apply: (client, size) => send(client, orderOf(size)) },
  { name: "rows out, stdio", transport: "stdio", size: 5000, apply: (client, size) => send(client, rowsOf(size)) },
  { name: "rows out, HTTP", transport: "http", size: 5000, apply: (client, size) => send(client, rowsOf(size)) },
  { name: "open connections", transport: "http", size: 500, apply: openConnections },
  { name: "sessions", transport: "http", size: 400, apply: openSessions, needsProtocol: true },
];

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ quick }) {
  const [nbmcp, floor] = await launchesOf([contender("nbmcp"), contender("floor")]);
  const rows = [];
  const targets = [];
  for (const load of LOADS) {
    const sizes = [load.size, load.size * FACTOR].map((size) => (quick ? size / 5 : size));
    const launches = load.needsProtocol ? [nbmcp] : [nbmcp, floor];
    const runs = launches.flatMap((launch) => sizes.map((size) => ({ launch, size })));
    const rounds = await interleave(runs, quick ? 1 : ROUNDS, ({ launch, size }) =>
      measure(launch, load, size, sizes[1] / size),
    );
    const [ms, growth] = /** @type {const} */ (["ms", "growth"]).map((field) =>
      rounds.map((samples) => median(samples.map((sample) => sample[field]))),
    );
    const pairs = [sizes.map(figure), ms.slice(0, 2).map(milliseconds), growth.slice(0, 2).map(bytes)];
    rows.push([load.name, ...pairs.map((two) => two.join(" → ")), load.needsProtocol ? "" : times(ms[3] / ms[2])]);
    targets.push(
      atMost(`ten times the ${load.name}: time`, ms[1] / ms[0], FACTOR, times),
      atMost(`ten times the ${load.name}: memory`, growth[1] / growth[0], FACTOR, times),
    );
  }
  const columns = ["", "Count", "Processor time", "Peak memory over idle", "The floor's time grows"];
  return { tables: [{ columns, rows }], targets };
}

/**
 * @param {import("../lib/connect.js").Launch} launch
 * @param {Load} load
 * @param {number} size
 * @param {number} passes As many as make the work of both sizes equal, so that both pay their share of collections.
 * @returns {Promise<{ ms: number, growth: number }>}
 */
function measure(launch, { transport, apply }, size, passes) {
  return withConnections([launch], transport, async ([{ server, client }]) => {
    await smallCall(client);
    const idle = server.memory().resident;
    await apply(client, size);
    const growth = server.memory().peak - idle;
    // Timed only now, since compiling would weigh most on the smaller size and so hide growth.
    for (let turn = 1; turn < passes; turn++) await apply(client, size);
    await sleep(SETTLE_MS);
    const busyBefore = server.busyMs();
    for (let turn = 0; turn < passes; turn++) await apply(client, size);
    await sleep(SETTLE_MS);
    return { ms: (server.busyMs() - busyBefore) / passes, growth };
  });
}

/** @param {Client} client */
async function smallCall(client) {
  checkReply(await client.call(WORKLOADS.small), WORKLOADS.small);
}

/**
 * @param {Client} client
 * @param {import("../lib/messages.js").Call} call
 */
async function send(client, call) {
  for (let turn = 0; turn < CALLS_PER_PAYLOAD; turn++) checkReply(await client.call(call), call);
}

/**
 * Each makes one call, and stays open until all have.
 * @type {Load["apply"]}
 */
async function openConnections(client, count) {
  const clients = moreClients(client, count);
  await inLanes(count, (_, index) => smallCall(clients[index]));
  for (const one of clients) one.close();
}

/**
 * Each has its handshake and one call, and is never ended.
 * @type {Load["apply"]}
 */
async function openSessions(client, count) {
  const clients = moreClients(client, AT_ONCE);
  await inLanes(count, async (lane) => {
    await clients[lane].initialize();
    await smallCall(clients[lane]);
  });
  for (const one of clients) one.close();
}

/**
 * @param {Client} client
 * @param {number} length
 * @returns {HttpClient[]}
 */
function moreClients(client, length) {
  const { url, era, headers } = /** @type {HttpClient} */ (client);
  return Array.from({ length }, () => new HttpClient(url, era, headers));
}

/**
 * @param {number} count
 * @param {(lane: number, index: number) => Promise<void>} step
 */
async function inLanes(count, step) {
  /** @type {(_: unknown, lane: number) => Promise<void>} */
  const runLane = async (_, lane) => {
    for (let index = lane; index < count; index += AT_ONCE) await step(lane, index);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, runLane));
}
