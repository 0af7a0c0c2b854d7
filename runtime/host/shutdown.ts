import { runStopHooks } from "../execute/lifecycle.ts";
import type { Host } from "../transports/host.ts";

const POLL_MS = 5;
/** For the `finally` blocks of interrupted calls, and for the last replies to be read. */
const LAST_WORDS_MS = 1000;

/** Lets running calls finish within the grace period, closes every part, runs the `@onStop` hooks, and exits. */
export async function shutDown(host: Host, exitCode: number): Promise<never> {
  const { server, settings, busyChecks, closers } = host;
  const isQuiet = (): boolean => {
    // A request that was waiting in line may open a stream at any time.
    for (const end of server.openStreams) end();
    return server.jobs.size === 0 && !busyChecks.some((isBusy) => isBusy());
  };
  for (const listener of server.stopListeners) listener();
  const wasInTime = await until(isQuiet, settings.graceMs);
  server.isDraining = true;
  if (!wasInTime) {
    for (const job of server.jobs) job.interrupt("The server shut down before the call finished.");
    await until(isQuiet, LAST_WORDS_MS);
  }

  let isClean: boolean | undefined;
  const closeAll = async (): Promise<void> => {
    for (const close of closers.toReversed()) {
      await (async () => close())().catch((error) => server.report("a part did not close", error));
    }
    isClean = await runStopHooks(server.handlers, server.report);
  };
  closeAll();
  if (!(await until(() => isClean !== undefined, Math.max(settings.graceMs, LAST_WORDS_MS)))) {
    host.notice("@onStop did not finish within the grace period");
  }
  return exitAfterFlush(isClean ? exitCode : 1);
}

export async function exitAfterFlush(exitCode: number): Promise<never> {
  await until(() => process.stdout.writableLength + process.stderr.writableLength === 0, LAST_WORDS_MS);
  return process.exit(exitCode);
}

async function until(isDone: () => boolean, limitMs: number): Promise<boolean> {
  const deadline = performance.now() + limitMs;
  do {
    await new Promise((resolve) => setImmediate(resolve));
    if (isDone()) return true;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  } while (performance.now() < deadline);
  return isDone();
}
