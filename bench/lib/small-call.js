// The one call that every build of servers/tools.ts gets, where a section compares builds or flags.

import { withChannels } from "./channels.js";
import { compareCosts, Load } from "./load.js";
import { checkReply } from "./replies.js";

/** @type {import("./messages.js").Call} */
export const SMALL_CALL = {
  tool: "get_weather",
  args: { city: "Lisbon", units: "celsius" },
  value: { city: "Lisbon", temp: 24, units: "celsius" },
};

const REQUEST = { method: "tools/call", params: { name: SMALL_CALL.tool, arguments: SMALL_CALL.args } };

/**
 * @param {import("./connect.js").Launch[]} launches
 * @param {import("./connect.js").Transport} transport
 * @param {boolean} quick
 * @returns {Promise<{ cost: number, calls: number }[]>} Microseconds of processor time a call, and how many were made.
 */
export function compareSmallCalls(launches, transport, quick) {
  return withChannels(launches, transport, async (channels) => {
    const loads = channels.map((channel) => new Load(channel, { essence: (message) => message }, [REQUEST]));
    for (const load of loads) {
      for (const message of await load.learn((await load.sample()).bytes)) {
        checkReply({ message, text: JSON.stringify(message) }, SMALL_CALL);
      }
    }
    const costs = await compareCosts(loads, quick ? 4 : 24);
    return loads.map(({ calls }, at) => ({ cost: costs[at], calls }));
  });
}
