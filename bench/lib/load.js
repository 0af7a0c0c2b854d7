// Puts servers under a workload, checks every reply, and takes their processor time.

import { isDeepStrictEqual } from "node:util";
import { FIRST_ID, requestText } from "./messages.js";
import { interleave } from "./stats.js";

/** @import { Channel } from "./channels.js" */
/** @import { Workload } from "../workloads/index.js" */

/** Large calls go in smaller batches, of about this many bytes in and out. */
const BATCH_BYTES = 1_000_000;
const SMALLEST_BATCH = 2;

/** V8 optimizes code by how often it has run, so a slow server needs a longer warm-up than a fast one. */
const WARM_UP = { calls: 8000, bytes: 8_000_000, leastSeconds: 0.15, mostSeconds: 0.8 };
/** How many warm-ups a new process gets, since none of its code is optimized yet. */
const FIRST_WARM_UPS = 3;
const TURNS = 8;
const TURN_SECONDS = 0.03;
/** Halves of a measurement that differ by more than this factor show that a server was still being optimized. */
const SETTLED = 1.3;
const MOST_REPEATS = 2;

/** One server under one workload. */
export class Load {
  calls = 0;
  /** @type {{ send: () => void, size: number, expected: Set<string> }[]} */
  #batches = [];
  #turn = 0;
  #bytes = 0;

  /**
   * @param {Channel} channel
   * @param {Workload} workload
   * @param {import("../workloads/index.js").Request[]} requests
   */
  constructor(channel, workload, requests) {
    this.channel = channel;
    this.workload = workload;
    this.requests = requests;
  }

  /** @param {number} index */
  #request(index) {
    const { method, params } = this.requests[index % this.requests.length];
    const id = FIRST_ID + index;
    const own = this.workload.notifications ? { ...params, _meta: { progressToken: id } } : params;
    return { text: requestText(this.workload.era ?? "2025", { method, params: own }, id), tool: params.name };
  }

  /**
   * @param {() => void} send
   * @param {number} size
   */
  #exchange(send, size) {
    return this.channel.exchange(send, size * (1 + (this.workload.notifications ?? 0)));
  }

  /** @param {string} message */
  #masked(message) {
    return this.workload.varies ? message.replace(this.workload.varies, "") : message;
  }

  /** @returns {Promise<{ bytes: number, message: any }>} Of the first call: its bytes in and out, and its reply. */
  async sample() {
    const request = this.#request(0);
    const reply = String((await this.#exchange(this.channel.prepare([request]), 1)).at(-1));
    return { bytes: Buffer.byteLength(request.text) + reply.length, message: parse(reply) };
  }

  /**
   * Sends each request once. Under load, the same bytes must come back again.
   * @param {number} bytes Of one call.
   * @returns {Promise<unknown[]>} What came back, in a form that any right server shares.
   */
  async learn(bytes) {
    const fitting = 2 ** Math.floor(Math.log2(BATCH_BYTES / bytes));
    const size = this.workload.alone ? 1 : Math.min(this.channel.width, Math.max(SMALLEST_BATCH, fitting));
    this.#bytes = bytes;
    const learned = [];
    for (let first = 0; first < this.requests.length; first += size) {
      const send = this.channel.prepare(Array.from({ length: size }, (_, at) => this.#request(first + at)));
      const messages = await this.#exchange(send, size);
      this.#batches.push({ send, size, expected: new Set(messages.map((message) => this.#masked(message))) });
      learned.push(...messages.map(parse));
    }
    const callOf = (/** @type {any} */ { id, params }) => id ?? params.progressToken;
    return learned.sort((a, b) => callOf(a) - callOf(b)).map(this.workload.essence ?? asJson);
  }

  async warmUp() {
    const { calls, bytes, leastSeconds, mostSeconds } = WARM_UP;
    const factor = this.channel.isWarm ? 1 : FIRST_WARM_UPS;
    const wanted = this.calls + factor * Math.min(calls, bytes / this.#bytes);
    const end = performance.now() + factor * mostSeconds * 1000;
    await this.run(factor * leastSeconds);
    while (this.calls < wanted && performance.now() < end) await this.run(0);
    this.channel.isWarm = true;
  }

  /**
   * A batch goes out when the one before is answered, so every server reads the same amounts, however fast it is.
   * @param {number} seconds
   */
  async run(seconds) {
    const end = performance.now() + seconds * 1000;
    do {
      const { send, size, expected } = this.#batches[this.#turn++ % this.#batches.length];
      const unseen = new Set(expected);
      const wrong = (await this.#exchange(send, size)).find((message) => !unseen.delete(this.#masked(message)));
      if (wrong !== undefined) throw this.channel.server.failure(`a wrong reply under load: ${wrong.slice(0, 500)}`);
      this.calls += size;
    } while (performance.now() < end);
  }
}

/** @param {string} latin1 */
function parse(latin1) {
  return JSON.parse(Buffer.from(latin1, "latin1").toString());
}

/**
 * JSON that travels as text is compared as JSON, so that neither the order of keys nor a choice of escapes counts.
 * @param {any} message
 */
function asJson(message) {
  const { structuredContent, content, contents } = message.result ?? {};
  const part = structuredContent ? content[0] : contents?.find(({ mimeType }) => mimeType === "application/json");
  if (part) part.text = JSON.parse(part.text);
  return message;
}

/**
 * Throws unless the server answers as the floor did.
 * @param {Load} load
 * @param {number} bytes
 * @param {unknown[]} right
 */
export async function checkAgainst(load, bytes, right) {
  const given = await load.learn(bytes);
  const at = right.findIndex((message, index) => !isDeepStrictEqual(given[index], message));
  if (at < 0) return;
  const [own, floor] = [given[at], right[at]].map((message) => JSON.stringify(message).slice(0, 600));
  throw load.channel.server.failure(`a wrong reply in ${load.workload.name}:\n${own}\nThe floor gave:\n${floor}`);
}

/**
 * The turns are short, so that the machine's drift falls on all alike. They are added up rather than ranked, since a
 * median would leave out the full garbage collections.
 * @param {Load[]} loads
 * @param {number} turns
 * @param {number} seconds Of each turn.
 * @returns {Promise<number[]>} Microseconds of processor time a call.
 */
export async function measureCosts(loads, turns, seconds) {
  const before = loads.map(({ calls, channel }) => ({ calls, ms: channel.server.processorMs() }));
  await interleave(loads, turns, (load) => load.run(seconds));
  return loads.map(
    ({ calls, channel }, at) => ((channel.server.processorMs() - before[at].ms) * 1000) / (calls - before[at].calls),
  );
}

/**
 * Warms the servers up, and measures in two halves. While those disagree, the earlier one gives way to another.
 * @param {Load[]} loads
 * @param {number} [turns]
 * @returns {Promise<number[]>} Microseconds of processor time a call.
 */
export async function compareCosts(loads, turns = TURNS) {
  for (const load of loads) await load.warmUp();
  const half = () => measureCosts(loads, turns / 2, TURN_SECONDS);
  let [earlier, later] = [await half(), await half()];
  for (let repeat = 0; repeat < MOST_REPEATS; repeat++) {
    const changes = later.map((cost, at) => cost / earlier[at]);
    if (Math.max(...changes) / Math.min(...changes) <= SETTLED) break;
    [earlier, later] = [later, await half()];
  }
  return later.map((cost, at) => (cost + earlier[at]) / 2);
}
