import type { Outcome } from "../values/contract.ts";
import { lengthOf } from "../values/outcome.ts";
import type { JsonRecord } from "./call.ts";
import { callFrame } from "./call-frame.ts";
import { withinStringLimit } from "./errors.ts";
import type { Call, Execute } from "./operation.ts";

/** Calls the user's function with the accepted arguments. */
export type Invoke = (input: JsonRecord, call: Call) => unknown;

// Calls that wait for the same thing go on in step, so all their results would be serialized before the first is sent
// and counted. Past a length, they go on one after another instead.
const SHORT_RESULT = 4096;
const MAX_BURST_LENGTH = 1024 * 1024;
let burstLength = 0;
let line = Promise.resolve();

function addToBurst(length: number): void {
  if (burstLength === 0) queueMicrotask(() => (burstLength = 0));
  burstLength += length;
}

function nextInLine(): Promise<void> {
  line = line.then();
  return line;
}

/** Runs a function that returns one value. */
export function returning(invoke: Invoke, present: (value: unknown, call: Call) => Outcome): Execute {
  const presentLater = callFrame(async (pending: unknown, call: Call) => {
    const value = await pending;
    if (burstLength > MAX_BURST_LENGTH) await nextInLine();
    const outcome = withinStringLimit(present, value, call);
    const length = lengthOf(outcome);
    if (length > SHORT_RESULT) addToBurst(length);
    return outcome;
  });
  return callFrame((call: Call) => {
    const value = invoke(call.arguments, call);
    // Query builders are thenables, not promises.
    return typeof (value as PromiseLike<unknown> | undefined)?.then === "function"
      ? presentLater(value, call)
      : withinStringLimit(present, value, call);
  });
}
