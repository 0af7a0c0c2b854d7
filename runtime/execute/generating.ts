import type { TextOutcome } from "../values/contract.ts";
import { presentJson } from "../values/write.ts";
import { callFrame } from "./call-frame.ts";
import { Interrupted, ResultTooLarge, withinStringLimit } from "./errors.ts";
import type { Call, Execute } from "./operation.ts";
import type { Invoke } from "./returning.ts";

/** How long a generator that never waits may keep timers, cancellations and other calls from running. */
const TURN_MS = 4;
/** Past this many collected chunks, their count is passed on once a turn. */
export const CHUNKS_REPORTED_SINGLY = 100;

/** Runs a generator: its chunks go out as they come if the caller wants that, and are collected otherwise. */
export function generating(
  invoke: Invoke,
  serialize: (value: unknown, call: Call) => string,
  collect: (chunks: string[]) => TextOutcome,
): Execute {
  return callFrame<Execute>(async (call) => {
    const { caller, signal } = call;
    const isStreamed = caller.wantsChunks;
    const collected: string[] = [];
    let collectedLength = 0;
    let turnEnds = performance.now() + TURN_MS;

    // Leaving the loop by a throw runs the generator's `finally`.
    for await (const value of (await invoke(call.arguments, call)) as AsyncIterable<unknown>) {
      signal.throwIfAborted();
      const chunk = withinStringLimit(serialize, value, call);
      const isTurnOver = performance.now() > turnEnds;
      if (isStreamed) {
        const drained = caller.chunk(chunk);
        call.chunks++;
        if (drained) await untilAborted(drained, signal);
      } else {
        collectedLength += chunk.length + 1;
        if (collectedLength > call.maxResultBytes) throw new ResultTooLarge();
        // At two bytes a character, and with each chunk's place in the list.
        if (call.reserve?.(2 * collectedLength + 32 * collected.length) === false) {
          throw new Interrupted("The server is short of memory, and has no room to collect the result.");
        }
        call.chunks = collected.push(chunk);
        if (!call.reportsProgress && (isTurnOver || call.chunks <= CHUNKS_REPORTED_SINGLY)) {
          caller.progress(call.chunks);
        }
      }
      if (isTurnOver) {
        await new Promise((resolve) => setTimeout(resolve));
        turnEnds = performance.now() + TURN_MS;
      }
      signal.throwIfAborted();
    }
    const outcome = collect(collected);
    return isStreamed ? { ...outcome, meta: `"nbmcp/chunks":${call.chunks}` } : outcome;
  });
}

export function collectJson(chunks: string[]): TextOutcome {
  return presentJson(`{"result":[${chunks.join(",")}]}`);
}

function untilAborted(pending: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      signal.removeEventListener("abort", finish);
      resolve();
    };
    signal.addEventListener("abort", finish);
    if (signal.aborted) finish();
    else pending.then(finish, finish);
  });
}
