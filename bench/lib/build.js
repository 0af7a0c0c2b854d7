import { execFile } from "node:child_process";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import { IDENTITY } from "../servers/common.js";
import { scratchFolder } from "./scratch.js";
import { CLEAN_ENV } from "./server-process.js";

export const CLI = fileURLToPath(new URL("../../dist/generator/cli/main.js", import.meta.url));

/**
 * @param {string} name A file in bench/servers.
 * @returns {string}
 */
export function serverSource(name) {
  return fileURLToPath(new URL(`../servers/${name}`, import.meta.url));
}

/**
 * Runs `nbmcp build`.
 * @param {string} entry
 * @param {string[]} [flags]
 * @param {string} [outfile]
 * @returns {Promise<string>} The server's file.
 */
export async function buildNbmcp(entry, flags = [], outfile = join(scratchFolder("nbmcp"), "server.js")) {
  const identity = ["--name", IDENTITY.name, "--server-version", IDENTITY.version];
  const args = [CLI, "build", entry, "-o", outfile, ...identity, ...flags];
  await promisify(execFile)(process.execPath, args, { env: CLEAN_ENV });
  return outfile;
}

/**
 * Bundles and minifies any other server.
 * @param {string} entry
 * @param {Record<string, string>} [alias] Packages to use in place of others.
 * @returns {Promise<string>} The server's file.
 */
export async function bundle(entry, alias) {
  const outfile = join(scratchFolder("bundle"), basename(entry));
  await esbuild.build({
    entryPoints: [entry],
    outfile,
    alias,
    absWorkingDir: dirname(entry),
    bundle: true,
    minify: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    mainFields: ["module", "main"],
    conditions: ["production"],
    legalComments: "none",
    logLevel: "error",
  });
  return outfile;
}
