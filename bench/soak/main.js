// Sends one server a long mix of good and bad calls. Fails unless each request that is owed a reply gets exactly
// one, its own, and the heap at the end is within 10% of the heap after the first 100,000.
//
//   npm run soak -- [--calls 1000000] [--seed 1]

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { post, visitHttp } from "./http-client.js";
import { Ledger } from "./ledger.js";
import { randomFrom } from "./mix.js";
import { startServer } from "./server.js";
import { visitSocket } from "./socket-client.js";

const SOCKET_CLIENTS = 6;
const HTTP_CLIENTS = 16;
const ROUNDS = 10;
/** Until then the heap grows with compiled code. */
const WARM_CALLS = 100_000;
const MAX_HEAP_CHANGE = 0.1;
const STALL_MS = 60_000;

const options = { calls: { type: "string", default: "1000000" }, seed: { type: "string", default: "1" } };
const { values } = parseArgs({ options });
const [calls, seed] = [values.calls, values.seed].map(Number);
if (![calls, seed].every((value) => Number.isSafeInteger(value) && value > 0)) {
  console.error("--calls and --seed take whole numbers above 0");
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), "nbmcp-soak-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
const ledger = new Ledger(randomFrom(seed));
const server = await startServer(folder, (line) => ledger.faults.push(`the server said: ${line}`));
const startedAt = performance.now();
failOnStall();

const heaps = [];
for (let round = 1; round <= ROUNDS; round++) {
  ledger.limit = Math.ceil((calls * round) / ROUNDS);
  await Promise.all([
    ...clients(SOCKET_CLIENTS, () => visitSocket(server.socket, ledger)),
    ...clients(HTTP_CLIENTS, () => visitHttp(server.origin, ledger)),
  ]);
  const { heapUsed, code, rss } = await memoryAtRest();
  if (ledger.sent >= WARM_CALLS) heaps.push(heapUsed);
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(0);
  console.log(
    `${count(ledger.sent)} calls, ${seconds} s: heap ${megabytes(heapUsed)} (${megabytes(code)} of it compiled code), resident ${megabytes(rss)}`,
  );
}

const change = heaps.at(-1) / heaps[0] - 1;
if (heaps.length > 1 && Math.abs(change) > MAX_HEAP_CHANGE) ledger.faults.push("the heap changed by more than 10%");
const exit = await server.stop();
if (exit !== 0) ledger.faults.push(`the server ended with ${exit}`);
console.log();
for (const [name, total] of [...ledger.kinds, ...ledger.modes]) console.log(`${count(total)}  ${name}`);
console.log(`${count(ledger.droppedConnections)}  dropped connections\n${count(ledger.replies)}  replies checked`);
console.log(
  heaps.length > 1
    ? `\nOnce warm, the heap changed by ${(change * 100).toFixed(1)}%.`
    : "\nToo few calls to judge the heap.",
);
finish();

function clients(number, visit) {
  return Array.from({ length: number }, async () => {
    while (ledger.hasCalls) await visit();
  });
}

/** Waits until the calls of dropped connections have ended too. If one never does, the soak stalls. */
async function memoryAtRest() {
  const metrics = async () => (await fetch(`${server.origin}/metrics`)).text();
  while (!/^nbmcp_calls_in_flight 0$/m.test(await metrics())) await sleep(50);
  const [reply] = await post(server.origin, { name: "memory" });
  return reply.result.structuredContent;
}

function failOnStall() {
  let before = -1;
  setInterval(() => {
    const now = ledger.sent + ledger.replies;
    if (now === before) {
      ledger.faults.push(`nothing moved for ${STALL_MS / 1000} s: a reply is missing, or a call never ended`);
      finish();
    }
    before = now;
  }, STALL_MS);
}

function finish() {
  const { faults } = ledger;
  for (const fault of faults.slice(0, 20)) console.error(fault);
  console.log(faults.length === 0 ? "Passed." : `Failed, with ${faults.length} faults.`);
  process.exit(faults.length === 0 ? 0 : 1);
}

function count(number) {
  return number.toLocaleString("en-US").padStart(9);
}

function megabytes(bytes) {
  return `${(bytes / 1e6).toFixed(2)} MB`;
}
