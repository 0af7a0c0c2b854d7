import { Refusal } from "../values/contract.ts";
import type { JsonRecord } from "./call.ts";
import type { Handlers, Program } from "./program.ts";

/** Why the server cannot start, as text for its operator. It is printed with no stack. */
export class StartError extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** Reads the argument of each `@onStart` function. Values may be secrets, so no message quotes one. */
export function readConfiguration(program: Program, environment: JsonRecord): JsonRecord[] {
  const faults = new Set<string>();
  const configuration = program.configuration.map((variables) => {
    const values: [string, unknown][] = [];
    for (const { name, optional, expected, accept, revive } of variables) {
      // A file saved with CRLF leaves a CR on every value.
      const given = String(environment[name] ?? "").replace(/\r$/, "");
      // Compose files and CI systems pass a variable that is not set as an empty one.
      if (given === "") {
        if (!optional) faults.add(`  ${name} is not set: expected ${expected}`);
        continue;
      }
      const accepted = accept(given);
      if (accepted instanceof Refusal) faults.add(`  ${name} is wrong: expected ${expected}`);
      else values.push([name, revive ? revive(accepted) : accepted]);
    }
    return Object.fromEntries(values);
  });
  if (faults.size > 0) throw new StartError(["the environment does not fit:", ...faults].join("\n"));
  return configuration;
}

export async function runStartHooks(handlers: Handlers, configuration: JsonRecord[]): Promise<void> {
  for (const [index, hook] of handlers.onStart.entries()) await hook(configuration[index] as JsonRecord);
}

/** Runs every hook, even after one fails. Resolves to whether all succeeded. */
export async function runStopHooks(
  handlers: Handlers,
  report: (label: string, error: unknown) => void,
): Promise<boolean> {
  let succeeded = true;
  for (const hook of handlers.onStop) {
    try {
      await hook();
    } catch (error) {
      report("@onStop failed", error);
      succeeded = false;
    }
  }
  return succeeded;
}
