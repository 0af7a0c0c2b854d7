// What a workload is, and how one is declared.

import { fileURLToPath } from "node:url";
import { Data } from "./data.js";

/** @typedef {{ method: string, params: any }} Request */
/** @typedef {(data: Data, index: number) => any} Make */

/**
 * @typedef {object} Workload
 * @property {string} name For `--workload`.
 * @property {string} title
 * @property {string} entry The module that serves it. Beside it is a `.by-hand.js` for the floor and the peers.
 * @property {(store: (key: string, value: unknown) => void) => Promise<Request[]>} requests They are sent in rotation.
 * @property {"typed" | "plain"} [kind] A successful call of a tool that uses no other feature. "typed" if its result has
 *   a declared structure.
 * @property {boolean} [everywhere] A full run has it on every interface, not on stdio alone.
 * @property {import("../lib/messages.js").Era} [era]
 * @property {"signal" | "progress"} [needs] Not every peer gives these to a function.
 * @property {number} [notifications] How many come before each reply.
 * @property {boolean} [alone] Each call waits for the reply to the one before.
 * @property {boolean} [fails] The right reply is an error.
 * @property {(message: any) => unknown} [essence] The part of a reply that all servers share, where they may differ.
 * @property {RegExp} [varies] The part of a reply that is new each time.
 */

/** @typedef {Pick<Workload, "name" | "title"> & Partial<Workload> & { send: Sender }} Declaration */
/** @typedef {(data: Data, index: number, store: (value: unknown) => string) => Promise<Request>} Sender */

/** How many different requests a workload has, so that no server gains by remembering the last. */
const VARIANTS = 16;

/**
 * @param {URL} entry
 * @param {Declaration[]} declarations
 * @returns {Workload[]}
 */
export function servedBy(entry, declarations) {
  return declarations.map(({ send, ...workload }) => ({
    ...workload,
    entry: fileURLToPath(entry),
    async requests(store) {
      const data = new Data(workload.name);
      const requests = [];
      for (let index = 0; index < VARIANTS; index++) {
        const key = `${workload.name}-${index}`;
        requests.push(await send(data, index, (value) => store(key, value) ?? key));
      }
      return requests;
    },
  }));
}

/**
 * Calls a tool with the arguments that `make` gives.
 * @param {string} name
 * @param {Make} make
 * @param {object} [_meta]
 * @returns {Sender}
 */
export function calling(name, make, _meta) {
  return async (data, index) => ({ method: "tools/call", params: { name, arguments: await make(data, index), _meta } });
}

/**
 * Calls a tool that returns the value that `make` gives.
 * @param {string} name
 * @param {Make} make
 * @returns {Sender}
 */
export function returning(name, make) {
  return (data, index, store) =>
    calling(name, async () => ({ key: store(await make(data, index)) }))(data, index, store);
}

/**
 * Reads a resource that holds the value that `make` gives.
 * @param {string} scheme
 * @param {Make} make
 * @returns {Sender}
 */
export function reading(scheme, make) {
  return async (data, index, store) => ({
    method: "resources/read",
    params: { uri: `${scheme}://${store(await make(data, index))}` },
  });
}

/**
 * @param {string} name
 * @param {Make} make Gives the arguments.
 * @returns {Sender}
 */
export function prompting(name, make) {
  return async (data, index) => ({ method: "prompts/get", params: { name, arguments: make(data, index) } });
}

/**
 * Each server words a refusal in its own way. A peer that took the arguments would be measured doing less.
 * @param {string} name
 * @param {Make} make
 * @returns {Partial<Workload> & { send: Sender }}
 */
export function refused(name, make) {
  return {
    send: calling(name, make, { invalid: true }),
    fails: true,
    essence: ({ id, error, result }) => [id, Boolean(error ?? result.isError)],
  };
}

/**
 * Each server cuts its page at a slightly different item, and makes its own cursor.
 * @param {string} name
 * @param {Make} make Gives a list.
 * @returns {Partial<Workload> & { send: Sender }}
 */
export function paged(name, make) {
  return {
    send: returning(name, make),
    varies: /(?<=[cC]ursor\\?":\\?")[\w-]+/g,
    essence: ({ id, result: { structuredContent: page } }) => [
      id,
      page.result.slice(0, 20),
      page.result.length + page.remainingItems,
    ],
  };
}

// Shorthands for the tables of workloads.
export const plain = /** @type {const} */ ({ kind: "plain" });
export const typed = /** @type {const} */ ({ kind: "typed" });
export const everywhere = true;
