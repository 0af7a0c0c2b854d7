import { HttpClient } from "./http-client.js";
import { ServerProcess } from "./server-process.js";
import { StdioClient } from "./stdio-client.js";

/** @typedef {"stdio" | "http"} Transport */
/** @typedef {keyof typeof TRANSPORT_NAMES} Interface */
/** @typedef {StdioClient | HttpClient} Client */
/** @typedef {{ server: ServerProcess, client: Client }} Connection */

/**
 * How to start a server and speak to it.
 * @typedef {object} Launch
 * @property {string[]} args The arguments of `node`.
 * @property {import("./messages.js").Era} era
 * @property {string} [node] The path of `node`, if it is not the one that runs the benchmark.
 * @property {boolean} [isFloor]
 * @property {Record<string, string>} [headers]
 * @property {Record<string, string>} [env]
 */

export const LOOPBACK = ["--http", "127.0.0.1:0"];

export const TRANSPORT_NAMES = {
  stdio: "stdio",
  http: "HTTP",
  ws: "WebSocket",
  "handler-node": "handler.node",
  "handler-fetch": "handler.fetch",
};

/**
 * Starts a server, with a client that is ready to call it.
 * @param {Launch} launch
 * @param {Transport} transport
 * @returns {Promise<Connection>}
 */
export async function connect({ args, era, node, headers, env }, transport) {
  const server = new ServerProcess(transport === "http" ? [...args, ...LOOPBACK] : args, env, node);
  const client =
    transport === "http" ? new HttpClient(await server.listening(), era, headers) : new StdioClient(server, era);
  if (era === "2025") await client.initialize();
  return { server, client };
}

/**
 * Keeps the servers running for the length of `use`.
 * @template Result
 * @param {Launch[]} launches
 * @param {Transport} transport
 * @param {(connections: Connection[]) => Promise<Result>} use
 * @returns {Promise<Result>}
 */
export async function withConnections(launches, transport, use) {
  /** @type {Connection[]} */
  const connections = [];
  try {
    for (const launch of launches) connections.push(await connect(launch, transport));
    return await use(connections);
  } finally {
    for (const { client } of connections) client.close();
    await Promise.all(connections.map(({ server }) => server.stop()));
  }
}
