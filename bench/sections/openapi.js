import { execFile } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { CLI, serverSource } from "../lib/build.js";
import { withConnections } from "../lib/connect.js";
import { contender, launchesOf } from "../lib/contenders.js";
import { githubDocument } from "../lib/github.js";
import { medianOf, speedsAgainst } from "../lib/rates.js";
import { templateOf } from "../lib/replies.js";
import { scratchFolder } from "../lib/scratch.js";
import { CLEAN_ENV, ServerProcess } from "../lib/server-process.js";
import { SMALL_CALL } from "../lib/small-call.js";
import { interleave, median } from "../lib/stats.js";
import { loadUnordered } from "../lib/unordered-load.js";
import { bytes, figure, milliseconds, times, withSpread } from "../report/format.js";
import { atLeast, atMost } from "../report/table.js";

/** @import { Connection, Launch } from "../lib/connect.js" */
/** @import { Call } from "../lib/messages.js" */
/** @typedef {{ name: string, launch: Launch, call: Call }} Subject */

const execute = promisify(execFile);
const PACKAGES = fileURLToPath(new URL("../node_modules/", import.meta.url));
const ARGUMENTS = { owner: "octocat", repo: "Hello-World", issue_number: 1347 };
const PATH = "/repos/octocat/Hello-World/issues/1347";
const IN_FLIGHT = 32;

/**
 * @param {string[]} args Of `nbmcp`.
 * @returns {Promise<{ ms: number, processorMs: number, peak: number, stdout: string }>}
 */
async function measureCommand(args) {
  const start = performance.now();
  const { stdout, stderr } = await execute(process.execPath, ["-r", serverSource("usage.cjs"), CLI, ...args], {
    env: CLEAN_ENV,
  });
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(/^usage (.*)/m.exec(stderr)?.[1] ?? "");
  return {
    ms: performance.now() - start,
    processorMs: (userCPUTime + systemCPUTime) / 1000,
    peak: maxRSS * 1024,
    stdout,
  };
}

/**
 * Servers word a result differently, so each must give the issue's id and title, and no error.
 * @param {Connection} connection
 * @param {Subject} subject
 * @param {{ id: number, title: string }} issue
 */
async function checkedCall({ client }, { launch, call }, issue) {
  const reply = await client.call(call);
  const { message, text } = reply;
  if (launch.isFloor) return reply;
  const { isError = false, content } = message.result ?? { isError: true };
  const given = isError ? {} : JSON.parse(content[0].text);
  if (given.id !== issue.id || given.title !== issue.title) throw new Error(`A wrong reply: ${text.slice(0, 500)}`);
  return reply;
}

/**
 * @param {Connection} connection
 * @param {Subject} subject
 * @param {{ id: number, title: string }} issue
 * @param {number} seconds
 * @returns {Promise<import("../lib/rates.js").Rate & { replyBytes: number }>}
 */
async function measureLoad(connection, subject, issue, seconds) {
  const { server, client } = connection;
  const { text, message } = await checkedCall(connection, subject, issue);
  const busyBefore = server.busyMs();
  const load = { inFlight: IN_FLIGHT, seconds };
  const { calls, ms } = await loadUnordered(client, subject.call, templateOf(text, message.id), load);
  const busyMs = server.busyMs() - busyBefore;
  const replyBytes = Buffer.byteLength(text);
  return { calls, perSecond: (calls / ms) * 1000, cost: (busyMs / calls) * 1000, busy: busyMs / ms, replyBytes };
}

/**
 * Every server is given the mock's address, in place of each that the document names.
 * @param {string} document
 * @param {string} server
 * @param {string} origin
 * @returns {Promise<Subject[]>}
 */
async function subjectsFor(document, server, origin) {
  const env = { API_BASE_URL: origin, API_BASE_URL_UPLOADS_GITHUB_COM: origin };
  /** @type {(name: string, args: string[], tool: string) => Subject} */
  const subject = (name, args, tool) => ({ name, launch: { args, env, era: "2025" }, call: { tool, args: ARGUMENTS } });
  const ivotoby = join(PACKAGES, "@ivotoby/openapi-mcp-server/bin/mcp-server.js");
  const flags = [
    "--api-base-url",
    origin,
    "--openapi-spec",
    document,
    "--disable-abbreviation",
    "true",
    "--verbose",
    "false",
  ];
  return [
    subject("nbmcp", [server], "issues_get"),
    subject("fastmcp", [serverSource("fastmcp-openapi.js"), document], "issues_get"),
    subject("@ivotoby/openapi-mcp-server", [ivotoby, ...flags], "issues-get"),
  ];
}

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ quick }) {
  const document = await githubDocument();
  const folder = scratchFolder("openapi");
  const [entry, server, reply] = ["api.ts", "server.js", "issue.json"].map((name) => join(folder, name));
  const generated = await measureCommand(["openapi", document, "-o", entry]);
  const built = await measureCommand(["build", entry, "-o", server]);
  const toolCount = /Wrote ([\d,]+) tools/.exec(generated.stdout)?.[1];

  const issue = JSON.parse(readFileSync(document, "utf8")).components.examples.issue.value;
  writeFileSync(reply, JSON.stringify(issue));
  const api = new ServerProcess([serverSource("mock-api.js"), PATH, reply]);
  const subjects = await subjectsFor(document, server, new URL(await api.listening()).origin);
  const [floorLaunch] = await launchesOf([contender("floor")]);
  const floor = { name: "floor", launch: floorLaunch, call: SMALL_CALL };

  /** @param {Subject} subject */
  const measureStart = (subject) => {
    const start = performance.now();
    return withConnections([subject.launch], "stdio", async ([connection]) => {
      await checkedCall(connection, subject, issue);
      return { ms: performance.now() - start, busyMs: connection.server.busyMs(), ...connection.server.memory() };
    });
  };
  // A peer takes seconds to start, so it gets fewer rounds.
  const [floorStarts, ...starts] = [
    ...(await interleave([floor, subjects[0]], quick ? 5 : 41, measureStart)),
    ...(await interleave(subjects.slice(1), quick ? 1 : 5, measureStart)),
  ];
  const rates = await withConnections(
    subjects.map(({ launch }) => launch),
    "stdio",
    async (connections) => {
      /** @type {(at: number, seconds: number) => ReturnType<typeof measureLoad>} */
      const load = (at, seconds) => measureLoad(connections[at], subjects[at], issue, seconds);
      for (const at of subjects.keys()) await load(at, quick ? 0.5 : 3);
      return interleave([...subjects.keys()], quick ? 1 : 9, (at) => load(at, quick ? 0.5 : 0.7));
    },
  );
  await api.stop();

  /** @type {(samples: typeof floorStarts, key: "ms" | "busyMs" | "resident") => number[]} */
  const column = (samples, key) => samples.map((sample) => sample[key]);
  /** @param {typeof floorStarts} samples */
  const startCells = (samples) => [
    withSpread(column(samples, "ms"), milliseconds),
    milliseconds(median(column(samples, "busyMs"))),
    bytes(median(column(samples, "resident"))),
  ];
  /** @type {(name: string, command: typeof built, file: string) => string[]} */
  const commandRow = (name, { ms, processorMs, peak }, file) => [
    name,
    milliseconds(ms),
    milliseconds(processorMs),
    bytes(peak),
    bytes(statSync(file).size),
  ];
  const firstResult = (/** @type {typeof floorStarts} */ samples) => median(column(samples, "ms"));
  return {
    tables: [
      {
        columns: [`GitHub's API, ${toolCount} tools`, "Time", "Processor time", "Peak memory", "Output"],
        rows: [commandRow("`nbmcp openapi`", generated, entry), commandRow("`nbmcp build`", built, server)],
      },
      {
        columns: [
          "",
          "First result",
          "Main thread until then",
          "Memory then",
          "Calls a second",
          "Main thread for a call",
          "Busy",
          "Reply",
        ],
        rows: [
          ["bare Node", ...startCells(floorStarts), "", "", "", ""],
          ...subjects.map(({ name }, at) => [
            name,
            ...startCells(starts[at]),
            withSpread(rates[at].map(({ perSecond }) => perSecond)),
            `${figure(medianOf(rates[at], "cost"))} µs`,
            `${Math.round(medianOf(rates[at], "busy") * 100)}%`,
            bytes(rates[at][0].replyBytes),
          ]),
        ],
      },
    ],
    targets: [
      atMost("GitHub: generate and build", generated.ms + built.ms, 90_000, milliseconds),
      atMost("GitHub: peak memory", Math.max(generated.peak, built.peak), 2e9, bytes),
      atMost("GitHub: first result against the floor", firstResult(starts[0]) / firstResult(floorStarts), 2, times),
      ...subjects
        .slice(1)
        .flatMap(({ name }, at) => [
          atLeast(`calls a second against ${name}`, Math.min(...speedsAgainst(rates[0], rates[at + 1])), 2, times),
          atLeast(`first result against ${name}`, firstResult(starts[at + 1]) / firstResult(starts[0]), 5, times),
        ]),
    ],
  };
}
