// Reads flags from the command line, a handler's options, or the environment.

import type { JsonRecord } from "../execute/call.ts";
import { StartError } from "../execute/lifecycle.ts";
import type { ValueKind } from "./flag-values.ts";

export interface Flag<Value = unknown> {
  /** Without its dashes. */
  readonly name: string;
  readonly value: ValueKind<Value>;
  readonly help: string;
  readonly default?: Value;
}

/** By the name of the setting that each gives. */
export type Flags = Record<string, Flag>;

export type FlagValues<Declared extends Flags> = {
  [Key in keyof Declared]: Declared[Key]["value"] extends ValueKind<infer Value>
    ? Declared[Key]["value"] extends { isList: true }
      ? Value[]
      : Declared[Key] extends { default: unknown }
        ? Value
        : Value | undefined
    : never;
};

export interface FlagSource {
  /** The texts given for each flag, by its name. They win over the environment. */
  readonly given: ReadonlyMap<string, string[]>;
  /** The environment. */
  readonly variables: JsonRecord;
}

export function usageError(message: string): StartError {
  return new StartError(`${message} (see --help)`, 2);
}

export function setTooLate(variables: string[], when: string): string {
  const advice = 'Set it before the start, or as the module loads: with import "dotenv/config", or a top-level await';
  return `${variables.join(", ")} was set ${when}, which is too late to count. ${advice}`;
}

export function readFlags<Declared extends Flags>(flags: Declared, source: FlagSource): FlagValues<Declared> {
  const values: JsonRecord = {};
  for (const setting in flags) values[setting] = readFlag(flags[setting] as Flag, source);
  return values as FlagValues<Declared>;
}

/** Throws for a wrong value, and for a flag of a part that the build lacks: a setting must never be ignored. */
export function checkFlags(flags: Flag[], absent: Record<string, string>, source: FlagSource): void {
  const unserved = Object.keys(absent).find((name) => textsOf(name, source));
  if (unserved) throw usageError(`${labelOf(unserved, source)} needs a server built with --with ${absent[unserved]}`);
  for (const flag of flags) readFlag(flag, source);
}

function readFlag(flag: Flag, source: FlagSource): unknown {
  const { read, expected, isList } = flag.value;
  const texts = textsOf(flag.name, source);
  if (texts === undefined) return isList ? [] : flag.default;
  const values = (isList ? texts.flatMap((text) => text.split(",")) : texts.slice(-1)).map((text) => {
    const value = read(text.trim());
    if (value !== undefined) return value;
    throw usageError(`${labelOf(flag.name, source)} takes ${expected}, not ${JSON.stringify(text)}`);
  });
  return isList ? values : (values[0] ?? flag.default);
}

/** An empty variable counts as unset. */
function textsOf(name: string, { given, variables }: FlagSource): string[] | undefined {
  const variable = variables[variableOf(name)] ?? "";
  return given.get(name) ?? (variable === "" ? undefined : [String(variable)]);
}

function labelOf(name: string, { given }: FlagSource): string {
  return given.has(name) ? `--${name}` : variableOf(name);
}

export function variableOf(name: string): string {
  return `NBMCP_${name.toUpperCase().replaceAll("-", "_")}`;
}
