// Runs a schema library's validation before the user's function, in the same thread and under the same time limit.

import { ToolError } from "../api/errors.ts";
import type { Accept } from "../values/contract.ts";
import { DEEPEST } from "../values/path.ts";
import type { Parse, Parsed } from "../values/schemas/parse.ts";
import { refusalOf } from "../values/schemas/problems.ts";
import type { JsonRecord } from "./call.ts";
import { callFrame } from "./call-frame.ts";
import { unfitEnvironment } from "./configuration.ts";
import type { Call, Execute, ParseArguments } from "./operation.ts";

/** What the schemas made of the arguments. `call.arguments` stays JSON, for the audit log and for workers. */
export function parsedInput(call: Call): unknown {
  return call.parsed?.value;
}

export function parsingArguments(parse: Parse, explain: Accept): ParseArguments {
  const proceed = (parsed: Parsed, call: Call, next: Execute): ReturnType<Execute> => {
    if (parsed.problems) throw refusalOf(parsed.problems, call.arguments, explain);
    call.parsed = parsed;
    if (call.operation.concurrency !== "io" && !call.parsedJson && isJson(parsed.value)) call.parsedJson = parsed.value;
    return next(call);
  };
  const proceedLater = callFrame(async (pending: Promise<Parsed>, call: Call, next: Execute) => {
    const parsed = await pending;
    // A call that was cancelled or timed out while a refinement waited must not begin.
    if (call.isOver !== false) call.signal.throwIfAborted();
    return proceed(parsed, call, next);
  });
  return callFrame<ParseArguments>((call, next) => {
    if (call.parsed) return next(call);
    const parsed = call.parsedJson ? { value: call.parsedJson } : parse(call.arguments);
    return parsed instanceof Promise ? proceedLater(parsed, call, next) : proceed(parsed, call, next);
  });
}

/** Whether JSON holds all of a value. A class instance, for one, would lose its methods. */
function isJson(value: unknown, depth = 0): boolean {
  if (value === null || typeof value === "string" || typeof value === "boolean") return true;
  if (typeof value !== "object") return Number.isFinite(value) && !Object.is(value, -0);
  const isPlain = Object.getPrototypeOf(value) === (Array.isArray(value) ? Array.prototype : Object.prototype);
  return isPlain && depth < DEEPEST && Object.values(value).every((part) => isJson(part, depth + 1));
}

/** Runs `execute` only on arguments that were parsed in this thread. */
export function onceParsed(execute: Execute): Execute {
  return (call) => (call.parsed ? execute(call) : (call.operation.parse as ParseArguments)(call, execute));
}

/** Gives a form's `revive`. */
export function parsingForm(parse: Parse, explain: Accept): (json: unknown) => Promise<unknown> {
  return async (json) => {
    const parsed = await parse(json);
    if (!parsed.problems) return parsed.value;
    throw new ToolError(`The answer does not fit the form: ${refusalOf(parsed.problems, json, explain).message}`);
  };
}

/** Wraps an `@onStart` function. `refusals` has what to say of each variable that is wrong. */
export function parsingConfiguration(
  parse: Parse,
  refusals: Record<string, string>,
  hook: (configuration: unknown) => unknown,
): (configuration: JsonRecord) => Promise<unknown> {
  return async (configuration) => {
    const parsed = await parse(configuration);
    if (!parsed.problems) return hook(parsed.value);
    const faults = parsed.problems.map(({ path: [name], message, isStock }) => {
      const isKnown = name !== undefined && Object.hasOwn(refusals, name);
      // Values may be secrets, and some libraries quote what they refuse.
      const isQuoted = quotes(message.toLowerCase(), isKnown ? configuration[name] : configuration);
      if (!isKnown) return isQuoted ? "the variables do not fit together" : message;
      return `${refusals[name]}${isQuoted || isStock ? "" : ` (${message})`}`;
    });
    throw unfitEnvironment(faults);
  };
}

function quotes(message: string, json: unknown): boolean {
  if (typeof json === "object" && json !== null) return Object.values(json).some((part) => quotes(message, part));
  const text = String(json).trim().toLowerCase();
  return message.includes(text) || message.includes(JSON.stringify(text).slice(1, -1));
}
