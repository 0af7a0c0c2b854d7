import { type Accept, Refusal, type Revive } from "../values/contract.ts";
import type { JsonRecord } from "./call.ts";
import { StartError } from "./lifecycle.ts";

/** An environment variable that an `@onStart` function declares. */
interface Variable {
  name: string;
  optional: boolean;
  /** In words. */
  type: string;
  accept: Accept;
  revive?: Revive;
}

/** Reads the argument of each `@onStart` function. Values may be secrets, so no message quotes one. */
export function readVariables(environment: JsonRecord, hooks: Variable[][]): JsonRecord[] {
  const faults = new Set<string>();
  const configuration = hooks.map((variables) => {
    const values: [string, unknown][] = [];
    for (const { name, optional, type, accept, revive } of variables) {
      // A file saved with CRLF leaves a CR on every value.
      const given = String(environment[name] ?? "").replace(/\r$/, "");
      // Compose files and CI systems pass a variable that is not set as an empty one.
      if (given === "") {
        if (!optional) faults.add(`  ${name} is not set: expected ${type}`);
        continue;
      }
      const accepted = accept(given);
      if (accepted instanceof Refusal) faults.add(`  ${name} is wrong: expected ${type}`);
      else values.push([name, revive ? revive(accepted) : accepted]);
    }
    return Object.fromEntries(values);
  });
  if (faults.size > 0) throw new StartError(["the environment does not fit:", ...faults].join("\n"));
  return configuration;
}
