// What makes a reply right.

import { isDeepStrictEqual } from "node:util";

/**
 * @typedef {object} Reply
 * @property {string} text As it came: a line, or a response's body.
 * @property {any} message
 * @property {number} ms From sending the request to the reply's last byte.
 */

/**
 * A text that differs only in its JSON-RPC id.
 * @typedef {{ before: string, after: string }} Template
 */

/**
 * Throws unless the reply has the value both as its one text block and as `structuredContent`.
 * @param {Reply} reply
 * @param {import("./messages.js").Call} call
 * @returns {Reply}
 */
export function checkReply(reply, { tool, value }) {
  const { content, structuredContent, isError } = reply.message?.result ?? {};
  const isRight =
    !isError &&
    isDeepStrictEqual(content, [{ type: "text", text: JSON.stringify(value) }]) &&
    isDeepStrictEqual(structuredContent, value);
  if (!isRight) throw new Error(`A wrong reply to ${tool}: ${reply.text.slice(0, 500)}`);
  return reply;
}

/**
 * @param {string} text
 * @param {number} id
 * @returns {Template}
 */
export function templateOf(text, id) {
  const [before, after, ...more] = text.split(`"id":${id}`);
  if (after === undefined || more.length > 0) throw new Error(`The id ${id} is not once in: ${text.slice(0, 500)}`);
  return { before: `${before}"id":`, after };
}

/**
 * Checks one reply in full. Under load, every other must equal it but for the id.
 * @param {import("./connect.js").Client} client
 * @param {import("./messages.js").Call} call
 * @returns {Promise<Template>}
 */
export async function learnReply(client, call) {
  const { text, message } = checkReply(await client.call(call), call);
  return templateOf(text, message.id);
}
