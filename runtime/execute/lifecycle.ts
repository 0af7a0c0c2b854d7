import type { JsonRecord } from "./call.ts";
import type { Handlers } from "./program.ts";

/** Why the server cannot start, as text for its operator. It is printed with no stack. */
export class StartError extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }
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
