#!/usr/bin/env node
import { runCommandLine } from "./run.ts";

// A reader that has seen enough, such as `head`, is no fault.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

// No `await` at the top level, since this is bundled as CommonJS.
void runCommandLine(process.argv.slice(2)).then(async () => {
  // `dev` leaves watchers and listeners open.
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write("", resolve))),
  );
  process.exit();
});
