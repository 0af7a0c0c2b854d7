// The life of a server on Node, from its flags to its exit.

import { rateLimit } from "../auth/rate-limit.ts";
import { isInCall } from "../execute/call-frame.ts";
import { Interrupted } from "../execute/errors.ts";
import { runStartHooks, StartError } from "../execute/lifecycle.ts";
import type { Program } from "../execute/program.ts";
import { diagnosticsChannel } from "../observe/diagnostics-channel.ts";
import { createServer } from "../protocol/core.ts";
import { builtin } from "../transports/builtin.ts";
import { createHost, type Host, type Part } from "../transports/host.ts";
import { guardPrograms } from "../transports/program-guard.ts";
import { type Settings, usesStdio } from "../transports/settings.ts";
import { guardStdout } from "../transports/stdout-guard.ts";
import { helpText, readCommandLine } from "./command-line.ts";
import { readSettings, usageError } from "./read-settings.ts";
import { notice, report } from "./report.ts";
import { exitAfterFlush, shutDown } from "./shutdown.ts";

/** From the bundler: whether any bundled or external code can start a program. */
declare const NBMCP_STARTS_PROGRAMS: boolean;

/** Parsed, a message can take twenty times its length, and the rest of the heap is room for that. */
const FULL_HEAP = 0.6;

export async function serve(program: Program, parts: Part[]): Promise<void> {
  let started: Host | undefined;
  try {
    const given = readCommandLine(process.argv.slice(2));
    if (given.has("help") || given.has("version")) {
      process.stdout.write(`${given.has("help") ? helpText(program) : program.version}\n`);
      return;
    }
    const settings = readSettings(program, given, process.env);
    const configuration = program.configure(process.env);
    guardProcess(program, settings);
    const handlers = await program.load();
    let isStopping = false;
    const host = createHost(createServer(program, handlers, settings, report), settings, notice, () => {
      if (!isStopping) shutDown(host, 0);
      isStopping = true;
    });
    for (const part of [rateLimit, diagnosticsChannel, ...parts]) await part(host);
    await runStartHooks(handlers, configuration);
    started = host;
    watchProcess(host);
    for (const open of host.openers) await open();
  } catch (error) {
    if (error instanceof StartError) notice(error.message);
    else report("the server could not start", error);
    const exitCode = error instanceof StartError ? error.exitCode : 1;
    await (started ? shutDown(started, exitCode) : exitAfterFlush(exitCode));
  }
}

/** What must hold before any user code loads. */
function guardProcess(program: Program, settings: Settings): void {
  if (usesStdio(settings)) {
    if (!program.parts.includes("stdio"))
      throw usageError("this server has no stdio: name a transport, or build it with --with stdio");
    guardStdout();
    if (NBMCP_STARTS_PROGRAMS) guardPrograms();
  }
  // Unheard, this error would be reported to the very stream that has failed, for ever.
  process.stderr.on("error", () => {});
  process.on("uncaughtException", (error) => report("uncaught exception", error));
  process.on("unhandledRejection", (error) => report("unhandled rejection", error));
  guardExit();
  // Until something holds the event loop, an `await` that never ends would look like a clean exit.
  process.once("beforeExit", () => {
    notice("the server could not start: a top-level await or an @onStart function never finished");
    process.exitCode = 1;
  });
}

/** An exit from within a call ends only that call. Any other, as from a signal handler or a hook, is meant. */
function guardExit(): void {
  const { exit } = process;
  process.exit = (...given) => {
    if (!isInCall()) return exit(...given);
    const error = new Interrupted(`The function called process.exit(${given}).`);
    report("an exit was refused", error);
    throw error;
  };
}

function watchProcess(host: Host): void {
  const { server } = host;
  // The first use of `performance` takes a millisecond to load it.
  server.now = () => process.uptime() * 1000;
  server.isShortOfMemory = () => {
    const heap = builtin("node:v8").getHeapStatistics();
    return heap.used_heap_size > heap.heap_size_limit * FULL_HEAP;
  };
  const drain = (): void => {
    server.isDraining = true;
    host.stop();
  };
  let interrupts = 0;
  process.on("SIGTERM", drain).on("SIGINT", () => (++interrupts > 1 ? process.exit(130) : drain()));
  process.stderr.on("error", drain);
  if (!usesStdio(host.settings)) process.stdout.on("error", drain);
}
