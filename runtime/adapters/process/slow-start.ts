// A host that gives up on a server which never starts may only close its stdin. To see that, stdin must be read.

import type { Platform } from "../../app/platform.ts";
import { DEFAULT_MAX_MESSAGE } from "../../protocol/limits.ts";

/** A start that is quicker than this leaves stdin alone. */
const SLOW_START_MS = 250;

const readAhead: Buffer[] = [];

/** What was read from stdin while the server was starting. */
export function takeReadAhead(): Buffer[] {
  return readAhead.splice(0);
}

/** Calls `giveUp` if the start still goes on `graceMs` after stdin has ended. Returns the function that stops watching. */
export function watchStdin(platform: Platform, graceMs: number, giveUp: () => void): () => void {
  let size = 0;
  let isReading = false;
  let hasStarted = false;
  let timer: NodeJS.Timeout | undefined;
  const keep = (chunk: Buffer): void => {
    readAhead.push(chunk);
    size += chunk.length;
    if (size > DEFAULT_MAX_MESSAGE) process.stdin.pause();
  };
  const onEnd = (): void => {
    // A service has no stdin to speak of, and its module may have chosen another transport by then.
    timer = setTimeout(() => platform.usesStdio() && giveUp(), graceMs).unref();
  };
  const read = (): void => {
    if (!platform.usesStdio() || process.stdin.isTTY) return;
    isReading = true;
    // Nothing here holds the event loop, so that a start which waits for nothing is still found out at once.
    process.stdin.on("data", keep).on("end", onEnd).on("error", onEnd).unref?.();
  };
  // A start that waits for nothing ends within the microtasks, and is spared the cost of Node's first timer.
  void Promise.resolve().then(() =>
    process.nextTick(() => {
      if (!hasStarted) timer = setTimeout(read, SLOW_START_MS).unref();
    }),
  );
  return () => {
    hasStarted = true;
    if (timer) clearTimeout(timer);
    if (isReading) process.stdin.pause().off("data", keep).off("end", onEnd).off("error", onEnd).ref?.();
  };
}
