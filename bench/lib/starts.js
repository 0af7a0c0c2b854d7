import { withConnections } from "./connect.js";
import { checkReply } from "./replies.js";
import { SMALL_CALL } from "./small-call.js";
import { interleave } from "./stats.js";

/**
 * Starts each server many times, in turns, and makes the small call.
 * @param {import("./connect.js").Launch[]} launches
 * @param {import("./connect.js").Transport} transport
 * @param {boolean} quick
 * @returns {Promise<{ ms: number[], resident: number[] }[]>} From spawn to the result, and the memory then.
 */
export async function compareStarts(launches, transport, quick) {
  const rounds = await interleave(launches, 1 + (quick ? 2 : 21), (launch) => {
    const start = performance.now();
    return withConnections([launch], transport, async ([{ server, client }]) => {
      const reply = await client.call(SMALL_CALL);
      const ms = performance.now() - start;
      checkReply(reply, SMALL_CALL);
      return { ms, resident: server.memory().resident };
    });
  });
  // The first round fills the file cache.
  return rounds.map(([, ...samples]) => ({
    ms: samples.map(({ ms }) => ms),
    resident: samples.map(({ resident }) => resident),
  }));
}
