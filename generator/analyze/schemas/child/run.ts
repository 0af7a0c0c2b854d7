// Starts the process that evaluates schemas.

import { spawnSync } from "node:child_process";
import { ownFolder } from "../../../project/own-package.ts";
import { ANSWERS_FD, TIME_LIMIT_MS, TOO_SLOW } from "./protocol.ts";

/** For what the process cannot interrupt itself, such as a package that hangs as it loads. */
const PROCESS_LIMIT_MS = 4 * TIME_LIMIT_MS;

export interface EvaluatorRun {
  program: string;
  /** A line of JSON for each answer. */
  output: string;
  /** Why there may be too few. */
  ending: string;
}

export function runEvaluator(program: string): EvaluatorRun {
  const child = spawnSync(process.execPath, ["--input-type=module", "--experimental-import-meta-resolve"], {
    input: program,
    cwd: ownFolder,
    // A default that is read from the environment must not carry the build machine's secret into server.js.
    env: {},
    stdio: ["pipe", "ignore", "pipe", "pipe"],
    timeout: PROCESS_LIMIT_MS,
    killSignal: "SIGKILL",
    maxBuffer: 2 ** 28,
    encoding: "utf8",
  });
  const isLate = (child.error as { code?: string } | undefined)?.code === "ETIMEDOUT";
  const cause = /^\w*Error\b.*/m.exec(child.stderr ?? "")?.[0] ?? child.error?.message ?? child.signal ?? child.status;
  return {
    program,
    output: child.output?.[ANSWERS_FD] ?? "",
    ending: isLate ? TOO_SLOW : `ends the process (${cause})`,
  };
}
