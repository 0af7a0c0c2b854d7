import { builtin } from "./builtin.ts";
import { type Outlet, WritableOutlet } from "./outlet.ts";

const STDOUT = 1;
const STDERR = 2;
const FILE_WRITERS = ["write", "writeSync", "writev", "writevSync", "writeFileSync", "appendFileSync"] as const;

export interface ProtocolOutput {
  outlet: Outlet;
  stream: NodeJS.WriteStream;
}

let guarded: ProtocolOutput | undefined;

/** Keeps stdout for the protocol, where one stray line would corrupt it. Whatever else is written there goes to stderr. */
export function guardStdout(): ProtocolOutput {
  if (guarded) return guarded;
  const { stdout, stderr } = process;
  guarded = { outlet: new WritableOutlet(stdout), stream: stdout };
  Object.defineProperty(process, "stdout", { value: stderr, configurable: true, enumerable: true });
  // A preloaded module, or the console, may already hold the real stream.
  stdout.write = stderr.write.bind(stderr);
  guardDescriptor();
  return guarded;
}

/** Fast loggers write to the file descriptor, past `process.stdout`. */
export function guardDescriptor(): void {
  const fs = builtin("node:fs") as unknown as Record<string, (...values: unknown[]) => unknown>;
  for (const name of FILE_WRITERS) {
    fs[name] = new Proxy(fs[name] as (...values: unknown[]) => unknown, {
      apply: (write, self, [file, ...rest]) => write.call(self, file === STDOUT ? STDERR : file, ...rest),
    });
  }
}
