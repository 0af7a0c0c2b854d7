import type { StdioOptions } from "node:child_process";
import { builtin } from "../../node/builtin.ts";
import { WritableOutlet } from "../../transports/outlet.ts";

/** There is only one stdout, so more may wait for it in the heap than for each connection. */
const MOST_IN_HEAP = 2 * 1024 * 1024;

const STDOUT = 1;
const STDERR = 2;
const FILE_WRITERS = ["write", "writeSync", "writev", "writevSync", "writeFileSync", "appendFileSync"] as const;

export interface ProtocolOutput {
  outlet: WritableOutlet;
  stream: NodeJS.WriteStream;
}

let guarded: ProtocolOutput | undefined;
let guardsPrograms = false;
/** Set for good once the server turns out to have another transport. */
let isReleased = false;

/** Keeps stdout for the protocol, where one stray line would corrupt it. Whatever else is written there goes to stderr. */
export function guardStdout(): ProtocolOutput {
  if (guarded) return guarded;
  const { stdout, stderr } = process;
  guarded = { outlet: new WritableOutlet(stdout, MOST_IN_HEAP), stream: stdout };
  Object.defineProperty(process, "stdout", { value: stderr, configurable: true, enumerable: true });
  // A preloaded module, or the console, may already hold the real stream.
  stdout.write = stderr.write.bind(stderr);
  guardDescriptor();
  return guarded;
}

/** Gives stdin and stdout back to user code. */
export function releaseStdio(): void {
  isReleased = true;
  if (guarded === undefined) return;
  const { stream } = guarded;
  Object.defineProperty(process, "stdout", { value: stream });
  Reflect.deleteProperty(stream, "write");
  // The console keeps the stream that it first wrote to.
  Object.assign(console, { _stdout: stream });
}

/** Fast loggers write to the file descriptor, past `process.stdout`. */
export function guardDescriptor(): void {
  const fs = builtin("node:fs") as unknown as Record<string, (...values: unknown[]) => unknown>;
  for (const name of FILE_WRITERS) {
    fs[name] = new Proxy(fs[name] as (...values: unknown[]) => unknown, {
      apply: (write, self, [file, ...rest]) =>
        write.call(self, file === STDOUT && !isReleased ? STDERR : file, ...rest),
    });
  }
}

type Launcher = (...values: unknown[]) => unknown;

/** Keeps the programs that user code starts from reading or writing this process's stdin and stdout. */
export function guardPrograms(): void {
  if (guardsPrograms) return;
  guardsPrograms = true;
  const childProcess = builtin("node:child_process");
  const guard = (owner: object, name: string): void => {
    const launchers = owner as Record<string, Launcher>;
    launchers[name] = new Proxy(launchers[name] as Launcher, {
      apply: (launch, self, values) => launch.apply(self, isReleased ? values : values.map(withSafeStdio)),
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
