import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import { IDENTITY } from "../servers/common.js";
import { scratchFolder } from "./scratch.js";
import { CLEAN_ENV } from "./server-process.js";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));

/**
 * @param {string} checkout A built copy of this repository.
 * @returns {string}
 */
export function cliOf(checkout) {
  return join(checkout, "dist/generator/cli/main.js");
}

export const CLI = cliOf(CHECKOUT);

/** Builds and profiles that outlast the run. */
export const KEPT = join(CHECKOUT, "bench/dist");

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
 * @param {string} [cli]
 * @returns {Promise<string>} The server's file.
 */
export async function buildNbmcp(entry, flags = [], outfile = join(scratchFolder("nbmcp"), "server.js"), cli = CLI) {
  const identity = ["--name", IDENTITY.name, "--server-version", IDENTITY.version];
  const args = [cli, "build", entry, "-o", outfile, ...identity, ...flags];
  await promisify(execFile)(process.execPath, args, { env: CLEAN_ENV });
  return outfile;
}

/**
 * Builds into bench/dist, unless neither the checkout nor the benchmark's sources have changed since.
 * @param {string} entry
 * @param {string[]} flags
 * @param {string} checkout
 * @returns {Promise<string>} The server's file.
 */
export async function keptBuild(entry, flags, checkout) {
  const key = hash("sha1", JSON.stringify([entry, flags, checkout])).slice(0, 8);
  const outfile = join(
    KEPT,
    `${basename(entry, ".ts")}-${key}`,
    flags.includes("handler") ? "handler.mjs" : "server.cjs",
  );
  const builtAt = statSync(outfile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = [dirname(entry), ...["dist", "runtime", "templates"].map((folder) => join(checkout, folder))];
  const isStale = sources.some((folder) =>
    readdirSync(folder, { recursive: true }).some((name) => statSync(join(folder, String(name))).mtimeMs > builtAt),
  );
  return isStale ? buildNbmcp(entry, flags, outfile, cliOf(checkout)) : outfile;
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
