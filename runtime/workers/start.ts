import type { Program } from "../execute/program.ts";
import { serve } from "../host/serve.ts";
import type { Part } from "../transports/host.ts";
import { launch, ROLE_ARGUMENT } from "./role.ts";

/** The entry of a server that has workers, and of those workers. */
export async function serveOrWork(program: Program, parts: Part[]): Promise<void> {
  const role = process.argv[2];
  if (role === ROLE_ARGUMENT.watchdog) return (await import("./worker/watchdog.ts")).watchServer();
  if (role === ROLE_ARGUMENT.thread || role === ROLE_ARGUMENT.process) {
    process.argv.splice(2, 1);
    return (await import("./worker/work.ts")).work(program, role === ROLE_ARGUMENT.thread);
  }
  launch.args = process.argv.slice(2);
  launch.environment = { ...process.env };
  return serve(program, parts);
}
