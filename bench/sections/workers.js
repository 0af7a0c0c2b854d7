import { setTimeout as sleep } from "node:timers/promises";
import { buildNbmcp, bundle, serverSource } from "../lib/build.js";
import { withConnections } from "../lib/connect.js";
import { FULL_ZOD } from "../lib/contenders.js";
import { checkReply } from "../lib/replies.js";
import { singleCalls } from "../lib/single-calls.js";
import { SMALL_CALL } from "../lib/small-call.js";
import { interleave, median, quantile, timed } from "../lib/stats.js";
import { milliseconds, times, withSpread } from "../report/format.js";
import { atMost } from "../report/table.js";

/** @import { Client, Connection } from "../lib/connect.js" */
/** @import { Findings } from "../main.js" */

const PRIMES = { tool: "count_primes", args: { limit: 2_000_000 }, value: { count: 148_933 } };
const MODES = ["io", "cpu", "process"];
const CALL_EVERY_MS = 2;

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<Findings>}
 */
export async function run({ nodes, quick }) {
  const files = [await buildNbmcp(serverSource("workers.ts")), await bundle(serverSource("sdk-v2-spin.js"), FULL_ZOD)];
  /** @type {import("../lib/connect.js").Launch[]} */
  const launches = files.map((file) => ({ args: [file], era: "2025", node: nodes.at(-1).path }));
  const parts = await withConnections(launches, "stdio", async (connections) => {
    const [{ client }] = connections;
    return [await besideASpin(connections, quick), await inParallel(client, quick), await warmCalls(client, quick)];
  });
  return { tables: parts.flatMap(({ tables }) => tables), targets: parts.flatMap(({ targets }) => targets) };
}

/**
 * @param {Connection[]} connections Of nbmcp and the SDK.
 * @param {boolean} quick
 * @returns {Promise<Findings>}
 */
async function besideASpin(connections, quick) {
  for (const { client } of connections) {
    await singleCalls(client, SMALL_CALL, 0.3);
    await callDuringSpin(client, 200);
  }
  const rounds = await interleave(connections, quick ? 1 : 3, ({ client }) => callDuringSpin(client, 1000));
  const figures = rounds.map((samples) => [0.5, 0.99].map((share) => quantile(samples.flat(), share)));
  const rows = ["nbmcp", "SDK v2"].map((name, at) => [name, ...figures[at].map(milliseconds)]);
  return {
    tables: [{ columns: ["A small call while a tool spins for 1 s", "p50", "p99"], rows }],
    targets: [atMost("p99 of a small call while a `cpu` tool spins", figures[0][1], 5, milliseconds)],
  };
}

/**
 * Calls go out by the clock, not after a reply, so that a stall counts for every call that it holds up.
 * @param {Client} client
 * @param {number} ms
 * @returns {Promise<number[]>}
 */
async function callDuringSpin(client, ms) {
  const spin = { tool: "spin", args: { ms }, value: { ms } };
  const spinning = client.call(spin);
  const calls = [];
  for (const end = performance.now() + ms; performance.now() < end; await sleep(CALL_EVERY_MS)) {
    calls.push(client.call(SMALL_CALL));
  }
  const [spun, ...replies] = await Promise.all([spinning, ...calls]);
  checkReply(spun, spin);
  return replies.map((reply) => checkReply(reply, SMALL_CALL).ms);
}

/**
 * @param {Client} client
 * @param {boolean} quick
 * @returns {Promise<Findings>}
 */
async function inParallel(client, quick) {
  const countPrimes = async () => checkReply(await client.call(PRIMES), PRIMES);
  /** @param {number} length */
  const atOnce = (length) => timed(() => Promise.all(Array.from({ length }, countPrimes)));
  await atOnce(2);
  const [one, two] = await interleave([1, 2], quick ? 1 : 7, atOnce);
  const rows = [
    ["one call", withSpread(one, milliseconds)],
    ["two at once", withSpread(two, milliseconds)],
  ];
  return {
    tables: [{ columns: ["Counting primes in a `cpu` tool", "Time"], rows }],
    targets: [atMost("two CPU-bound calls against one", median(two) / median(one), 1.25, times)],
  };
}

/**
 * @param {Client} client
 * @param {boolean} quick
 * @returns {Promise<Findings>}
 */
async function warmCalls(client, quick) {
  const calls = MODES.map((mode) => ({ tool: `echo_${mode}`, args: { text: "hello" }, value: { text: "hello" } }));
  const rounds = await interleave(calls, quick ? 2 : 6, (call) => singleCalls(client, call, 0.3));
  const medians = rounds.map(([, ...warm]) => median(warm.flat()));
  const rows = MODES.map((mode, at) => [`\`${mode}\``, milliseconds(medians[at])]);
  return {
    tables: [{ columns: ["A warm call that does nothing", "p50"], rows }],
    targets: [1, 2].map((at) => atMost(`what \`${MODES[at]}\` adds`, medians[at] - medians[0], 0.3, milliseconds)),
  };
}
