// Sends batches of requests over each interface. A channel parses no JSON and decodes no UTF-8, so that it keeps up
// with the fastest server: messages come back as Latin-1 text, one character for each byte.

import { once } from "node:events";
import { connect as connectSocket } from "node:net";
import { WebSocket } from "ws";
import { connect, LOOPBACK } from "./connect.js";
import { INITIALIZE, INITIALIZED } from "./messages.js";
import { ServerProcess } from "./server-process.js";

/** @import { Launch } from "./connect.js" */
/** @typedef {{ text: string, tool?: string }} Request */

const CONNECTIONS = 32;
const STALL_MS = 30_000;

/** @abstract Each kind has `prepare(requests)`, which gives a function that sends them, and `close()`. */
export class Channel {
  /** The most requests in one batch. */
  width = 64;
  isWarm = false;
  /** @type {string[]} */
  #messages = [];
  #awaited = 0;
  /** @type {{ resolve: (messages: string[]) => void, reject: (error: Error) => void } | undefined} */
  #waiter;

  /** @param {ServerProcess} server */
  constructor(server) {
    this.server = server;
    server.closed.then(() => this.fail("it exited with a call unanswered"));
  }

  /**
   * @param {() => void} send
   * @param {number} count How many messages answer it.
   * @returns {Promise<string[]>}
   */
  exchange(send, count) {
    const stall = setTimeout(() => this.fail("it stopped answering"), STALL_MS);
    return new Promise((resolve, reject) => {
      this.#waiter = { resolve, reject };
      this.#awaited = count;
      send();
    }).finally(() => clearTimeout(stall));
  }

  /** @param {string} message */
  receive(message) {
    if (this.#messages.push(message) === this.#awaited) this.#waiter?.resolve(this.#messages.splice(0));
  }

  /** @param {string} what */
  fail(what) {
    this.#waiter?.reject(this.server.failure(what));
  }
}

class StdioChannel extends Channel {
  /** @param {import("./connect.js").Connection} connection */
  constructor({ server, client }) {
    super(server);
    let rest = "";
    /** @type {import("./stdio-client.js").StdioClient} */ (client).onBytes = (chunk) => {
      const lines = chunk.toString("latin1").split("\n");
      lines[0] = rest + lines[0];
      rest = String(lines.pop());
      for (const line of lines) this.receive(line);
    };
  }

  /** @param {Request[]} requests */
  prepare(requests) {
    const bytes = Buffer.from(requests.map(({ text }) => `${text}\n`).join(""));
    return () => this.server.child.stdin.write(bytes);
  }

  close() {
    this.server.child.stdin.end();
  }
}

class WebSocketChannel extends Channel {
  /** @param {Launch} launch */
  static async open({ args, env, node, era }) {
    const channel = new WebSocketChannel(new ServerProcess([...args, ...LOOPBACK], env, node));
    const socket = new WebSocket(new URL("/ws", await channel.server.listening()), { skipUTF8Validation: true });
    socket.on("upgrade", (response) => Object.assign(channel, { socket, stream: response.socket }));
    socket.on("message", (data) => channel.receive(data.toString("latin1")));
    await once(socket, "open");
    socket.on("error", ({ message }) => channel.fail(message));
    if (era === "2025") {
      await channel.exchange(() => socket.send(INITIALIZE), 1);
      socket.send(INITIALIZED);
    }
    return channel;
  }

  /** @param {Request[]} requests */
  prepare(requests) {
    const frames = requests.map(({ text }) => Buffer.from(text));
    return () => {
      this.stream.cork();
      for (const frame of frames) this.socket.send(frame, { binary: false });
      this.stream.uncork();
    };
  }

  close() {
    this.socket.terminate();
  }
}

/** One request on each connection. It reads bare sockets, since the client of node:http is slower than any server here. */
class HttpChannel extends Channel {
  width = CONNECTIONS;
  /** @type {import("node:net").Socket[]} */
  sockets = [];

  /** @param {import("./connect.js").Connection} connection */
  constructor({ server, client }) {
    super(server);
    this.client = /** @type {import("./http-client.js").HttpClient} */ (client);
    this.url = new URL(this.client.url);
  }

  #open() {
    const socket = connectSocket({ port: Number(this.url.port), host: this.url.hostname, noDelay: true });
    let head = "";
    let body = "";
    let length = 0;
    socket.on("error", ({ message }) => this.fail(message));
    return socket.on("data", (chunk) => {
      body += chunk.toString("latin1");
      if (head === "") {
        const end = body.indexOf("\r\n\r\n");
        if (end < 0) return;
        [head, body] = [body.slice(0, end), body.slice(end + 4)];
        length = Number(/^content-length: (\d+)/im.exec(head)?.[1] ?? Number.NaN);
      }
      const isChunked = Number.isNaN(length);
      // Looking into the joined text copies it, so that waits for a read that could be the last.
      if (isChunked ? chunk.at(-1) !== 10 || !body.endsWith("\r\n0\r\n\r\n") : body.length < length) return;
      this.#deliver(head, isChunked ? joinChunks(body) : body);
      head = body = "";
    });
  }

  /**
   * @param {string} head
   * @param {string} body
   */
  #deliver(head, body) {
    if (!head.startsWith("HTTP/1.1 200")) return this.fail(`${head}\n${body.slice(0, 500)}`);
    if (!head.includes("text/event-stream")) return this.receive(body);
    for (const line of body.split("\n")) if (line.startsWith("data: ")) this.receive(line.slice("data: ".length));
  }

  /** @param {Request[]} requests */
  prepare(requests) {
    const posts = requests.map(({ text, tool }) => {
      const headers = {
        Host: this.url.host,
        ...this.client.headersFor({ tool }),
        "Content-Length": Buffer.byteLength(text),
      };
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      return Buffer.from(`POST ${this.url.pathname} HTTP/1.1\r\n${lines.join("")}\r\n${text}`);
    });
    return () => {
      for (const [at, post] of posts.entries()) {
        // A server closes the connections that small batches have left idle.
        if (!this.sockets[at]?.writable) this.sockets[at] = this.#open();
        this.sockets[at].write(post);
      }
    };
  }

  close() {
    this.client.close();
    for (const socket of this.sockets) socket.destroy();
  }
}

/**
 * @param {string} body In the chunked transfer coding.
 * @returns {string}
 */
function joinChunks(body) {
  let joined = "";
  for (let at = 0; at < body.length; ) {
    const start = body.indexOf("\r\n", at) + 2;
    const size = Number.parseInt(body.slice(at, start), 16);
    joined += body.slice(start, start + size);
    at = start + size + 2;
  }
  return joined;
}

/**
 * Keeps the servers running for the length of `use`.
 * @template Result
 * @param {Launch[]} launches
 * @param {import("./connect.js").Interface} transport
 * @param {(channels: Channel[]) => Promise<Result>} use
 * @returns {Promise<Result>}
 */
export async function withChannels(launches, transport, use) {
  /** @param {Launch} launch */
  const open = async (launch) => {
    if (transport === "ws") return WebSocketChannel.open(launch);
    if (transport === "stdio") return new StdioChannel(await connect(launch, "stdio"));
    return new HttpChannel(await connect(launch, "http"));
  };
  const channels = await Promise.all(launches.map(open));
  try {
    return await use(channels);
  } finally {
    for (const channel of channels) channel.close();
    await Promise.all(channels.map(({ server }) => server.stop()));
  }
}
