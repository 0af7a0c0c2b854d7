import { Agent, request } from "node:http";
import { callHeaders, callText, FIRST_ID, INITIALIZE, INITIALIZED, POST_HEADERS, REVISIONS } from "./messages.js";

/** @import { Call, Era } from "./messages.js" */

/** One client on one keep-alive connection. */
export class HttpClient {
  #agent = new Agent({ keepAlive: true, maxSockets: 1 });
  #nextId = FIRST_ID;

  /**
   * @param {string} url
   * @param {Era} era
   * @param {Record<string, string>} [headers] Sent with every request.
   */
  constructor(url, era, headers = {}) {
    this.url = url;
    this.era = era;
    this.headers = { ...headers };
  }

  /** Begins a session, in place of any earlier one. */
  async initialize() {
    delete this.headers["Mcp-Session-Id"];
    const session = (await this.#exchange(INITIALIZE, { ...POST_HEADERS, ...this.headers })).headers["mcp-session-id"];
    if (typeof session === "string") this.headers["Mcp-Session-Id"] = session;
    await this.#exchange(INITIALIZED, { ...POST_HEADERS, "MCP-Protocol-Version": REVISIONS[2025], ...this.headers });
  }

  /**
   * @param {Call} call
   * @returns {Record<string, string>}
   */
  headersFor(call) {
    return { ...callHeaders(this.era, call), ...this.headers };
  }

  /**
   * @param {Call} call
   * @returns {Promise<import("./replies.js").Reply>}
   */
  async call(call) {
    const { text, ms } = await this.#exchange(callText(this.era, call, this.#nextId++), this.headersFor(call));
    return { text, ms, message: JSON.parse(/^data: (.+)$/m.exec(text)?.[1] ?? text) };
  }

  /**
   * @param {string} body
   * @param {Record<string, string>} headers
   * @returns {Promise<import("node:http").IncomingMessage>} With its body unread.
   */
  post(body, headers) {
    return new Promise((resolve, reject) => {
      request(this.url, { method: "POST", agent: this.#agent, headers }, resolve).on("error", reject).end(body);
    });
  }

  close() {
    this.#agent.destroy();
  }

  /**
   * @param {string} body
   * @param {Record<string, string>} headers
   */
  async #exchange(body, headers) {
    const sentAt = performance.now();
    const response = await this.post(body, headers);
    /** @type {Buffer[]} */
    const chunks = [];
    await new Promise((resolve, reject) => {
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("end", resolve).on("error", reject);
    });
    const ms = performance.now() - sentAt;
    const text = Buffer.concat(chunks).toString();
    if (Number(response.statusCode) >= 300) throw new Error(`HTTP ${response.statusCode}: ${text.slice(0, 500)}`);
    return { text, ms, headers: response.headers };
  }
}
