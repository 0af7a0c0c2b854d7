// A server that owns its process, from its command line to its exit.

import type { App } from "../../app/app.ts";
import { createApp } from "../../app/create-app.ts";
import { checkFlags, type FlagSource, readFlags, usageError } from "../../app/flags.ts";
import { LAST_WORDS_MS, until } from "../../app/lifecycle.ts";
import type { Platform } from "../../app/platform.ts";
import type { Plugin } from "../../app/plugin.ts";
import type { ServiceKey } from "../../app/services.ts";
import { CORE_FLAGS, flagsOf } from "../../app/settings.ts";
import { Interrupted } from "../../execute/errors.ts";
import { StartError } from "../../execute/lifecycle.ts";
import type { Program } from "../../execute/program.ts";
import { isInCall } from "../../node/call-stack.ts";
import { NODE_PLATFORM } from "../../node/platform.ts";
import { notice, report } from "../../node/report.ts";
import { endTurn } from "../../transports/turn.ts";
import { helpText, readCommandLine } from "./command-line.ts";
import { checkTlsFlags, HTTP_FLAGS, UNIX_FLAGS } from "./flags.ts";
import { dropPlaceholders } from "./placeholders.ts";
import { watchStdin } from "./slow-start.ts";
import { guardPrograms, guardStdout, releaseStdio } from "./stdio-guard.ts";

/** From the bundler: whether any bundled or external code can start a program. */
declare const NBMCP_STARTS_PROGRAMS: boolean;

/** Is told that the server takes requests, and at which addresses, instead of the log. */
export const READY_LISTENER: ServiceKey<(addresses: string[]) => void> = { name: "ready listener" };

export async function serve(program: Program, plugins: Plugin[]): Promise<void> {
  let app: App | undefined;
  const stop = async (exitCode: number): Promise<never> => {
    const isClean = (await app?.lifecycle.close()) ?? true;
    await until(() => process.stdout.writableLength + process.stderr.writableLength === 0, LAST_WORDS_MS);
    return process.exit(isClean ? exitCode : 1);
  };
  try {
    dropPlaceholders(program);
    const flags = flagsOf(plugins);
    const { given, ownValues } = readCommandLine(process.argv.slice(2), flags, program);
    if (given.has("help") || given.has("version")) {
      process.stdout.write(`${given.has("help") ? helpText(program, flags) : program.version}\n`);
      return;
    }
    const platform = createPlatform(given, ownValues, plugins, () => stop(0));
    // A wrong flag is reported before the user's module has any effect.
    checkFlags(flags, program.absentFlags, platform);
    guardProcess(platform);
    const unwatch = watchStdin(platform, readFlags(CORE_FLAGS, platform).graceMs, () => {
      notice("stdin has ended, and a top-level await or an @onStart function did not finish in time (see --grace)");
      void stop(1);
    });
    app = await createApp(program, [settleTransport(plugins), ...plugins], platform).finally(unwatch);
    stopOnSignals(() => stop(0));
    const addresses = await app.lifecycle.open();
    (app.find(READY_LISTENER) ?? logAddresses)(addresses);
  } catch (error) {
    if (error instanceof StartError) notice(error.message);
    else report("the server could not start", error);
    await stop(error instanceof StartError ? error.exitCode : 1);
  }
}

function createPlatform(
  given: FlagSource["given"],
  ownValues: Platform["ownValues"],
  plugins: Plugin[],
  stop: () => void,
): Platform {
  const source = { given, variables: process.env };
  const servesHttp = (): boolean => readFlags(HTTP_FLAGS, source).address !== undefined;
  return {
    ...NODE_PLATFORM,
    basePath: "",
    given,
    ownValues,
    // Copying the environment takes a tenth of a millisecond.
    origin: plugins.some(({ name }) => name === "workers")
      ? { args: process.argv.slice(2), environment: { ...process.env } }
      : undefined,
    servesHttp,
    usesStdio: () => !servesHttp() && readFlags(UNIX_FLAGS, source).path === undefined,
    killOnExit: (isNeeded) => process.on("exit", () => isNeeded() && process.kill(process.pid, "SIGKILL")),
    stop,
  };
}

/** The user's module may have chosen the transport, as from a .env file. */
function settleTransport(plugins: Plugin[]): Plugin {
  return {
    name: "settleTransport",
    setup({ platform }) {
      checkTlsFlags(platform);
      if (!platform.usesStdio()) releaseStdio();
      else if (plugins.some(({ name }) => name === "stdio")) guardStdio();
      else throw usageError("this server has no stdio: name a transport, or build it with --with stdio");
    },
  };
}

function guardStdio(): void {
  guardStdout();
  if (NBMCP_STARTS_PROGRAMS) guardPrograms();
}

function logAddresses(addresses: string[]): void {
  for (const address of addresses) notice(`listening on ${address}`);
}

/** What must hold before any user code loads. */
function guardProcess(platform: Platform): void {
  // Losing the log is no reason to fail clients. Unheard, the error would be reported to that very stream, for ever.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  if (platform.usesStdio()) guardStdio();
  process.on("uncaughtException", (error) => report("uncaught exception", error));
  process.on("unhandledRejection", (error) => report("unhandled rejection", error));
  guardExit();
  // Replies wait for the end of the turn, which an exit would cut off.
  process.on("exit", endTurn);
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

function stopOnSignals(stop: () => void): void {
  let interrupts = 0;
  process.on("SIGTERM", stop).on("SIGINT", () => (++interrupts > 1 ? process.exit(130) : stop()));
  // A module that handles SIGHUP, as to reload its settings, keeps it. A library that only cleans up sends the signal
  // again once it has removed its listener, but only if no other is there: so this one steps aside until then.
  const hangUp = (): unknown => (process.listenerCount("SIGHUP") > 1 ? process.off("SIGHUP", hangUp) : stop());
  process.prependListener("SIGHUP", hangUp).on("removeListener", (event) => {
    if (event === "SIGHUP" && process.listenerCount(event) === 0) process.on(event, hangUp);
  });
}
