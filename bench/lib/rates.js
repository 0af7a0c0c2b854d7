import { HttpClient } from "./http-client.js";
import { learnReply } from "./replies.js";
import { interleave, median } from "./stats.js";
import { loadStdio } from "./stdio-load.js";
import { loadHttp } from "./wrk.js";

/** @import { Connection } from "./connect.js" */
/** @import { Call } from "./messages.js" */

/**
 * @typedef {object} Rate
 * @property {number} calls
 * @property {number} perSecond
 * @property {number} cost Microseconds of the server's main thread for one call, which leaves out any waiting.
 * @property {number} busy The share of the time for which that thread ran.
 */

/**
 * Puts one server under full load.
 * @param {Connection} connection
 * @param {Call} call
 * @param {number} seconds
 * @returns {Promise<Rate>}
 */
export async function measureRate({ server, client }, call, seconds) {
  const reply = await learnReply(client, call);
  const busyBefore = server.busyMs();
  const { calls, ms } = await (client instanceof HttpClient
    ? loadHttp(client, call, reply, seconds)
    : loadStdio(client, call, reply, seconds));
  const busyMs = server.busyMs() - busyBefore;
  return { calls, perSecond: (calls / ms) * 1000, cost: (busyMs / calls) * 1000, busy: Math.min(1, busyMs / ms) };
}

/**
 * Warms each server up, and then loads them in turns.
 * @param {Connection[]} connections
 * @param {Call} call
 * @param {boolean} quick
 * @param {() => void} [onWarm]
 * @returns {Promise<Rate[][]>} The rounds of each server.
 */
export async function compareRates(connections, call, quick, onWarm) {
  for (const connection of connections) await measureRate(connection, call, quick ? 0.3 : 1.5);
  onWarm?.();
  return interleave(connections, quick ? 1 : 9, (connection) => measureRate(connection, call, quick ? 0.3 : 0.5));
}

/**
 * @param {Rate[]} rounds
 * @param {keyof Rate} key
 * @returns {number}
 */
export function medianOf(rounds, key) {
  return median(rounds.map((rate) => rate[key]));
}

/**
 * Round is compared with round, since the machine's speed drifts between them.
 * @param {Rate[]} one
 * @param {Rate[]} rival
 * @returns {[byClock: number, byProcessorTime: number]}
 */
export function speedsAgainst(one, rival) {
  return [
    median(one.map(({ perSecond }, round) => perSecond / rival[round].perSecond)),
    median(one.map(({ cost }, round) => rival[round].cost / cost)),
  ];
}
