import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeMcpResource } from "../../dist/runtime/bfast/index.js";
import { buildNbmcp, serverSource } from "../lib/build.js";
import { LOOPBACK, TRANSPORT_NAMES } from "../lib/connect.js";
import { HttpClient } from "../lib/http-client.js";
import { callText, FIRST_ID } from "../lib/messages.js";
import { ServerProcess } from "../lib/server-process.js";
import { bytes, figure } from "../report/format.js";
import { atMost } from "../report/table.js";

const CHUNK_BYTES = 64_000;
const READER_BYTES_PER_MS = 150_000;
/** Time enough for a server that ignored its reader to make hundreds of megabytes. */
const STALL_MS = 1500;
const STREAM_META = { progressToken: 1, "nbmcp/stream": true };

/** @type {{ tool: string, name: string, isRight: (chunk: string, index: number) => boolean }[]} */
const KINDS = [
  {
    tool: "stream_text",
    name: "text",
    isRight: (chunk, index) => chunk.length === CHUNK_BYTES && chunk.startsWith(`${index}x`),
  },
  {
    tool: "stream_floats",
    name: "B-FAST",
    isRight(chunk, index) {
      const floats = /** @type {Float64Array} */ (decodeMcpResource(chunk));
      return floats.byteLength === CHUNK_BYTES && floats.at(-1) === index;
    },
  },
];

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ transports, nodes, quick }) {
  const file = await buildNbmcp(serverSource("stream.ts"));
  const total = quick ? 64e6 : 1e9;
  const rows = [];
  const targets = [];
  for (const transport of transports) {
    for (const kind of KINDS) {
      const { peak, seconds } = await stream(file, nodes.at(-1).path, transport, kind, total / CHUNK_BYTES);
      const name = `${bytes(total)} of ${kind.name}, ${TRANSPORT_NAMES[transport]}`;
      rows.push([name, `${figure(seconds)} s`, bytes(peak)]);
      targets.push(atMost(`${name}: peak resident`, peak, 150e6, bytes));
    }
  }
  return { tables: [{ columns: ["", "Time", "Peak resident"], rows }], targets };
}

/**
 * @param {string} file
 * @param {string} node
 * @param {import("../lib/connect.js").Transport} transport
 * @param {(typeof KINDS)[number]} kind
 * @param {number} chunks
 * @returns {Promise<{ peak: number, seconds: number }>}
 */
async function stream(file, node, transport, { tool, isRight }, chunks) {
  const server = new ServerProcess(transport === "http" ? [file, ...LOOPBACK] : [file], {}, node);
  const call = { tool, args: { chunks, chunkBytes: CHUNK_BYTES } };
  const request = callText("2026", call, FIRST_ID, STREAM_META);
  const client = transport === "http" ? new HttpClient(await server.listening(), "2026") : undefined;
  try {
    const start = performance.now();
    if (client === undefined) server.child.stdin.write(`${request}\n`);
    const source = client ? await client.post(request, client.headersFor(call)) : server.child.stdout;
    let count = 0;
    for await (const line of createInterface({ input: Readable.from(readSlowly(source)) })) {
      if (!line.includes("{")) continue;
      const { params, result } = JSON.parse(line.slice(line.indexOf("{")));
      if (params && isRight(params._meta["nbmcp/chunk"], count++)) continue;
      if (result?._meta?.["nbmcp/chunks"] !== chunks || count !== chunks) {
        throw server.failure(`a wrong message after ${count} of ${chunks} chunks: ${line.slice(0, 500)}`);
      }
      return { peak: server.memory().peak, seconds: (performance.now() - start) / 1000 };
    }
    throw server.failure(`the stream ended after ${count} of ${chunks} chunks`);
  } finally {
    await server.stop();
    client?.close();
  }
}

/**
 * Stops reading for a while after the first bytes, and then reads at a limited rate.
 * @param {Readable} source
 * @returns {AsyncGenerator<Buffer>}
 */
async function* readSlowly(source) {
  let due = 0;
  for await (const piece of source) {
    yield piece;
    due = (due || performance.now() + STALL_MS) + piece.length / READER_BYTES_PER_MS;
    if (due > performance.now()) await sleep(due - performance.now());
  }
}
