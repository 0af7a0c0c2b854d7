import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildFile, writeProject } from "../support/build.ts";
import type { WireClient } from "../support/wire-client.ts";

export const WORKER_MODES = ["cpu", "process"];
export const MODES = ["io", ...WORKER_MODES];

export function fixture(name: string) {
  return readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");
}

/** Builds a server that has a fixture's items once in each mode, and the hooks of another fixture. */
export function buildInModes(items: string, hooks: string, modes: string[]) {
  const copies = modes.map((mode) => [`${mode}.ts`, fixture(items).replaceAll("MODE", mode)]);
  const names = [hooks, ...copies.map(([name]) => name)];
  const folder = writeProject({
    ...Object.fromEntries(copies),
    [hooks]: fixture(hooks),
    "tools.ts": names.map((name) => `export * from "./${name}";`).join("\n"),
  });
  return buildFile(join(folder, "tools.ts"), { outfile: join(folder, "dist/server.js") });
}

let lastToken = 0;

/** Begins a call that asks for progress. `progressed` resolves to its first report. */
export function beginWatched(client: WireClient, name: string, args?: object, meta?: object) {
  const progressToken = `watched-${++lastToken}`;
  const isOwn = (message: any) => message.params?.progressToken === progressToken;
  const progressed = client.next(isOwn).then(({ params }) => params);
  progressed.catch(() => {});
  const begun = client.begin("tools/call", { name, arguments: args, _meta: { progressToken, ...meta } });
  return { ...begun, progressed, reports: () => client.received.filter(isOwn).map(({ params }) => params) };
}

export function errorText(result: any) {
  return result.isError ? result.content[0].text : `not an error: ${JSON.stringify(result)}`;
}

/** A process whose parent has died may stay a zombie, where nothing reaps orphans. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
