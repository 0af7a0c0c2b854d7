// Keeps calls in flight on stdio. It parses nothing and builds nothing while it runs: requests are slices of one
// buffer, and the server's output is compared with another, a whole read at a time.

import { callText, FIRST_ID } from "./messages.js";

const IN_FLIGHT = 64;
/** The ids go round in a ring, long enough that none is in flight twice. */
const RING = 2 * IN_FLIGHT;
const STALL_MS = 30_000;

/**
 * @param {(id: number) => string} textOf
 * @returns {Buffer}
 */
function ringOf(textOf) {
  return Buffer.concat(Array.from({ length: RING }, (_, index) => Buffer.from(`${textOf(FIRST_ID + index)}\n`)));
}

/**
 * @param {Buffer} chunk
 * @param {Buffer} ring
 * @param {number} position How many bytes came before the chunk.
 * @returns {boolean}
 */
function continuesRing(chunk, ring, position) {
  for (let done = 0; done < chunk.length; ) {
    const start = (position + done) % ring.length;
    const length = Math.min(chunk.length - done, ring.length - start);
    if (chunk.compare(ring, start, start + length, done, done + length) !== 0) return false;
    done += length;
  }
  return true;
}

/**
 * @param {import("./stdio-client.js").StdioClient} client
 * @param {import("./messages.js").Call} call
 * @param {import("./replies.js").Template} reply
 * @param {number} seconds
 * @returns {Promise<{ calls: number, ms: number }>}
 */
export function loadStdio(client, call, reply, seconds) {
  const { server, onBytes } = client;
  const requestRing = ringOf((id) => callText(client.era, call, id));
  // Twice over, so that a slice may run past the ring's end.
  const requests = Buffer.concat([requestRing, requestRing]);
  const requestLength = requestRing.length / RING;
  const replies = ringOf((id) => reply.before + id + reply.after);
  const replyLength = replies.length / RING;
  let sent = 0;
  let received = 0;

  /** @param {number} count */
  const send = (count) => {
    const start = (sent % RING) * requestLength;
    sent += count;
    if (count > 0) server.child.stdin.write(requests.subarray(start, start + count * requestLength));
  };

  return new Promise((resolve, reject) => {
    const stall = setTimeout(() => reject(server.failure("it stopped answering")), seconds * 1000 + STALL_MS).unref();
    const start = performance.now();
    client.onBytes = (chunk) => {
      if (!continuesRing(chunk, replies, received)) {
        reject(server.failure(`a wrong reply under load, in: ${chunk.toString("utf8", 0, 500)}`));
        return;
      }
      received += chunk.length;
      const calls = Math.floor(received / replyLength);
      const ms = performance.now() - start;
      if (ms < seconds * 1000) {
        send(calls + IN_FLIGHT - sent);
      } else if (calls === sent) {
        client.onBytes = onBytes;
        clearTimeout(stall);
        resolve({ calls, ms });
      }
    };
    send(IN_FLIGHT);
  });
}
