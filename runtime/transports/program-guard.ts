import type { StdioOptions } from "node:child_process";
import { builtin } from "./builtin.ts";

type Launcher = (...values: unknown[]) => unknown;

const STDERR = 2;

/** Keeps the programs that user code starts from reading or writing this process's stdin and stdout. */
export function guardPrograms(): void {
  const childProcess = builtin("node:child_process");
  const guard = (owner: object, name: string): void => {
    const launchers = owner as Record<string, Launcher>;
    launchers[name] = new Proxy(launchers[name] as Launcher, {
      apply: (launch, self, values) => launch.apply(self, values.map(withSafeStdio)),
    });
  };
  // Every asynchronous way to start a program ends in this method.
  guard(childProcess.ChildProcess.prototype, "spawn");
  for (const name of ["spawnSync", "execSync", "execFileSync"]) guard(childProcess, name);
  // External ES modules hold their own bindings of these functions.
  builtin("node:module").syncBuiltinESMExports();
}

function withSafeStdio(value: unknown): unknown {
  const stdio = (value as { stdio?: StdioOptions } | null | undefined)?.stdio;
  if (stdio !== "inherit" && !Array.isArray(stdio)) return value;
  const streams = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio];
  const safe = streams.map((stream, index) => {
    const descriptor = stream === "inherit" ? index : ((stream as { fd?: number } | null | undefined)?.fd ?? stream);
    if (descriptor === 0) return "ignore";
    return descriptor === 1 ? STDERR : stream;
  });
  return { ...(value as object), stdio: safe };
}
