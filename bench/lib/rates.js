import { median } from "./stats.js";

/**
 * @typedef {object} Rate
 * @property {number} calls
 * @property {number} perSecond
 * @property {number} cost Microseconds of the server's main thread for one call, which leaves out any waiting.
 * @property {number} busy The share of the time for which that thread ran.
 */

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
