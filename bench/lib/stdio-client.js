import { callText, FIRST_ID, INITIALIZE, INITIALIZED } from "./messages.js";

/** @import { Reply } from "./replies.js" */

const NEWLINE = 10;

/** A client that does little, so that what is timed is the server. */
export class StdioClient {
  /**
   * Takes the server's output. A load generator puts its own reader here for a while.
   * @type {(chunk: Buffer) => void}
   */
  onBytes = (chunk) => this.#read(chunk);
  /** @type {Map<number, { sentAt: number, resolve: (reply: Reply) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  /** @type {Buffer[]} */
  #pieces = [];
  #nextId = FIRST_ID;

  /**
   * @param {import("./server-process.js").ServerProcess} server
   * @param {import("./messages.js").Era} era
   */
  constructor(server, era) {
    this.server = server;
    this.era = era;
    server.child.stdout.on("data", (chunk) => this.onBytes(chunk));
    server.closed.then(() => {
      for (const { reject } of this.#waiting.values()) reject(server.failure("it exited with a call unanswered"));
    });
  }

  async initialize() {
    await this.#request(0, INITIALIZE);
    this.server.child.stdin.write(`${INITIALIZED}\n`);
  }

  /**
   * @param {import("./messages.js").Call} call
   * @returns {Promise<Reply>}
   */
  call(call) {
    const id = this.#nextId++;
    return this.#request(id, callText(this.era, call, id));
  }

  close() {
    this.server.child.stdin.end();
  }

  /**
   * @param {number} id
   * @param {string} text
   * @returns {Promise<Reply>}
   */
  #request(id, text) {
    return new Promise((resolve, reject) => {
      const bytes = Buffer.from(`${text}\n`);
      this.#waiting.set(id, { sentAt: performance.now(), resolve, reject });
      this.server.child.stdin.write(bytes);
    });
  }

  /** @param {Buffer} chunk */
  #read(chunk) {
    const now = performance.now();
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const text = Buffer.concat([...this.#pieces.splice(0), chunk.subarray(start, end)]).toString();
      const message = JSON.parse(text);
      const waiting = this.#waiting.get(message.id);
      this.#waiting.delete(message.id);
      waiting?.resolve({ text, message, ms: now - waiting.sentAt });
      start = end + 1;
    }
    if (start < chunk.length) this.#pieces.push(chunk.subarray(start));
  }
}
