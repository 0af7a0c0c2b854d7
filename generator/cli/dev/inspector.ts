// Starts the official MCP Inspector, and opens it in a browser, connected to the server under development.

import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { onLines } from "../../../runtime/client/lines.ts";
import { findPackage, readText } from "../../project/packages.ts";
import { Failure } from "../failure.ts";
import { note, shellWord } from "../terminal.ts";

const PACKAGE = "@modelcontextprotocol/inspector";
const MAJOR_VERSION = 2;
const LEAST_NODE = 22;
const USUAL_PORT = 6274;
const HAS_PROCESS_GROUPS = process.platform !== "win32";

export function requireInspectorNode(): void {
  if (Number.parseInt(process.versions.node, 10) >= LEAST_NODE) return;
  throw new Failure(`The Inspector needs Node ${LEAST_NODE} or later, and this is ${process.version}.`);
}

/** It ends with this process. If it fails, that is noted and the server goes on. `tool` is the one whose view to show. */
export async function openInspector(entry: string, serverUrl: string, tool: string | undefined): Promise<void> {
  const { env } = process;
  const token = randomBytes(32).toString("hex");
  // The Inspector saves the server of a link in its catalog, so it gets one that is not the user's.
  const folder = mkdtempSync(join(tmpdir(), "nbmcp-inspector-"));
  const child = start(entry, ["--web", "--catalog", join(folder, "mcp.json")], {
    CLIENT_PORT: String(await freePort(USUAL_PORT).catch(() => freePort(0))),
    MCP_SANDBOX_PORT: "0",
    MCP_APP_ORIGIN_PORT: "0",
    ...env,
    MCP_INSPECTOR_API_TOKEN: token,
    MCP_AUTO_OPEN_ENABLED: "false",
  });
  process.on("exit", () => {
    stop(child);
    rmSync(folder, { recursive: true, force: true });
  });
  child.on("error", ({ message }) => note(`The Inspector cannot be started: ${message}`));
  child.on("exit", (code) => code && note(`The Inspector ended (${code}). The server goes on.`));

  onLines(child.stdout as Readable, async (line) => {
    const address = line.includes(`=${token}`) && /https?:\S+/.exec(line)?.[0];
    if (!address) return;
    const link = `${address}&${new URLSearchParams({ serverUrl, autoConnect: token, ...(tool && { openApp: tool }) })}`;
    note(`Inspector: ${link}`);
    if (env.MCP_AUTO_OPEN_ENABLED === "false") return;
    // In the bundled commands, the default import of an ES package would be all of its exports.
    const { default: open } = createRequire(import.meta.url)("open") as typeof import("open");
    await open(link).catch(() => note("No browser could be opened. Open that address yourself."));
  });
}

/** The project's own copy, or else one that npx fetches. */
function start(entry: string, args: string[], env: NodeJS.ProcessEnv): ChildProcess {
  const options: SpawnOptions = { env, stdio: ["ignore", "pipe", "inherit"], detached: HAS_PROCESS_GROUPS };
  const installed = findPackage(dirname(entry), PACKAGE);
  const manifest = installed && JSON.parse(readText(join(installed, "package.json")));
  if (installed && Number.parseInt(manifest.version, 10) >= MAJOR_VERSION)
    return spawn(process.execPath, [join(installed, manifest.bin["mcp-inspector"]), ...args], options);
  note(`Starting ${PACKAGE}@${MAJOR_VERSION} with npx, which may have to download it.`);
  const words = ["npx", "--yes", `${PACKAGE}@${MAJOR_VERSION}`, ...args];
  // On Windows npx is a batch file, which only a shell runs.
  return process.platform === "win32"
    ? spawn(words.map(shellWord).join(" "), { ...options, shell: true })
    : spawn("npx", words.slice(1), options);
}

/** npx starts it through a shell, which passes no signal on. */
function stop(child: ChildProcess): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  if (HAS_PROCESS_GROUPS) process.kill(-child.pid);
  else child.kill();
}

/** The Inspector must be told a fixed port. */
async function freePort(wanted: number): Promise<number> {
  const server = createServer().listen(wanted, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
