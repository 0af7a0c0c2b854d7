// The cost of a replica: `node bench/replica.js [--quick] [--write]`, after `npm run build`. It needs redis-server.

import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { buildNbmcp, serverSource } from "./lib/build.js";
import { withConnections } from "./lib/connect.js";
import { redisWork, startRedis } from "./lib/redis.js";
import { awaitTask, sharedRequests, startTask } from "./lib/shared-requests.js";
import { compareSmallCalls } from "./lib/small-call.js";
import { compareStarts } from "./lib/starts.js";
import { timed } from "./lib/stats.js";
import { bytes, figure, milliseconds, withSpread } from "./report/format.js";
import { writeBlock } from "./report/page.js";
import { markdownTable } from "./report/table.js";

/** @import { Connection, Launch } from "./lib/connect.js" */
/** @import { Table } from "./report/table.js" */

const CALLERS = 16;

const flag = /** @type {const} */ ({ type: "boolean", default: false });
const { quick, write } = parseArgs({ options: { quick: flag, write: flag } }).values;
process.on("SIGINT", () => process.exit(130)).on("SIGTERM", () => process.exit(143));

const redis = await startRedis();
const plain = await buildNbmcp(serverSource("tools.ts"));
const withRedis = await buildNbmcp(serverSource("tools.ts"), ["--with", "redis"]);
const withTasks = await buildNbmcp(serverSource("replica.ts"), ["--with", "redis"]);

/** @type {(...args: string[]) => Launch} */
const launch = (...args) => ({ args, era: "2025" });
const replica = launch(withTasks, "--redis", redis.url);

/** @type {(connection: Connection) => string} */
const urlOf = ({ client }) => /** @type {import("./lib/http-client.js").HttpClient} */ (client).url;

/** @returns {Promise<Table>} */
async function processCosts() {
  const launches = {
    "default build": launch(plain),
    "`--with redis`, no `--redis`": launch(withRedis),
    "`--redis`": launch(withRedis, "--redis", redis.url),
    "`--redis` and tasks": replica,
  };
  const all = Object.values(launches);
  const starts = await compareStarts(all, "http", quick);
  const calls = await compareSmallCalls(all, "http", quick);
  const rows = Object.keys(launches).map((name, at) => [
    name,
    withSpread(starts[at].ms, milliseconds),
    withSpread(starts[at].resident, bytes),
    `${figure(calls[at].cost)} µs`,
  ]);
  return { columns: ["One replica", "Start to first result", "Memory then", "A small call"], rows };
}

/** Waits for BullMQ to have no job left, at the cost of a few commands. */
async function queueEmptied() {
  while ((await redis.client.keys("*:queue:[0-9a-f][0-9a-f][0-9a-f][0-9a-f]*")).length > 0) await sleep(20);
}

/**
 * @param {Connection[]} pair
 * @returns {Promise<Table>}
 */
async function requestCosts([a, b]) {
  const count = quick ? 100 : 500;
  const rows = [];
  for (const [name, request] of Object.entries(await sharedRequests(urlOf(a), urlOf(b)))) {
    const work = await redisWork(redis.client, async () => {
      for (let done = 0; done < count; done++) await request();
      await queueEmptied();
    });
    rows.push([name, `${Math.round(work.commands / count)}`, bytes(Math.round(work.bytes / count / 10) * 10)]);
  }
  return { columns: ["One request, with two replicas", "Redis commands", "Bytes in and out"], rows };
}

/**
 * @param {string} name
 * @param {Launch[]} launches
 * @returns {Promise<string[]>}
 */
function taskRate(name, launches) {
  const batch = quick ? 20 : 200;
  const count = batch * CALLERS;
  return withConnections(launches, "http", async (connections) => {
    const urls = connections.map(urlOf);
    /** @param {number} caller */
    const runBatch = async (caller) => {
      const ids = [];
      while (ids.length < batch) ids.push(await startTask(urls[caller % urls.length]));
      for (const id of ids) await awaitTask(urls[(caller + 1) % urls.length], id);
    };
    const runAll = () => Promise.all(Array.from({ length: CALLERS }, (_, caller) => runBatch(caller)));
    const busyMs = () => connections.reduce((sum, { server }) => sum + server.busyMs(), 0);
    await runAll();
    const busyBefore = busyMs();
    let ms = 0;
    const { seconds } = await redisWork(redis.client, async () => {
      ms = await timed(runAll);
    });
    /** @param {number} totalMs */
    const each = (totalMs) => `${figure((totalMs * 1000) / count)} µs`;
    const inRedis = launches.includes(replica) ? each(seconds * 1000) : "";
    return [name, figure((count / ms) * 1000), each(busyMs() - busyBefore), inRedis];
  });
}

/** @type {Table[]} */
const tables = [
  await processCosts(),
  await withConnections([replica, replica], "http", requestCosts),
  {
    columns: ["Tasks started and fetched", "A second", "Replicas' time for one", "Redis's time for one"],
    rows: [
      await taskRate("in memory", [launch(withTasks)]),
      await taskRate("Redis, one replica", [replica]),
      await taskRate("Redis, two replicas", [replica, replica]),
    ],
  },
];
const parts = tables.map(markdownTable);
if (quick) parts.unshift("From a `--quick` run, which is too short to rely on.");
console.log(parts.join("\n\n"));
if (write) writeBlock("replicas", parts.join("\n\n"));
process.exit(0);
