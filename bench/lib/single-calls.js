import { learnReply } from "./replies.js";

/**
 * Makes one call at a time, and checks each reply.
 * @param {import("./connect.js").Client} client
 * @param {import("./messages.js").Call} call
 * @param {number} seconds
 * @returns {Promise<number[]>} The milliseconds of each.
 */
export async function singleCalls(client, call, seconds) {
  const { before, after } = await learnReply(client, call);
  const samples = [];
  const end = performance.now() + seconds * 1000;
  do {
    const { text, message, ms } = await client.call(call);
    if (text !== before + message.id + after) throw new Error(`A wrong reply to ${call.tool}: ${text.slice(0, 500)}`);
    samples.push(ms);
  } while (performance.now() < end);
  return samples;
}
