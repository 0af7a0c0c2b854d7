#!/usr/bin/env node
import nodeModule from "node:module";
import { runCommandLine } from "./run.ts";

// From Node 22.8 on, this saves parsing the compiler anew on each run.
(nodeModule as { enableCompileCache?(): void }).enableCompileCache?.();

// A reader that has seen enough, such as `head`, is no fault.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

await runCommandLine(process.argv.slice(2));

// `dev` leaves watchers and listeners open.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write("", resolve))),
);
process.exit();
