// Compiles nbmcp's own modules apart from the bundle. There the user's tsconfig would change what our class fields and
// imports mean, and minifying would rename the user's functions along with ours.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type TransformOptions, transform } from "esbuild";
import { ownFolder } from "../project/own-package.ts";
import { withSlashes } from "../project/packages.ts";

export const OWN_NAMESPACE = "nbmcp";

/** The runtime as a default build needs it. A module is filed under its text and settings, and so is never stale. */
export const PRECOMPILED_FILE = join(ownFolder, "dist/precompiled.json");

let precompiled: Record<string, string> | undefined;
const prepared = new Map<string, Promise<string>>();

/** `name` is the module's in our namespace. */
export async function prepare(text: string, name: string, minify: boolean): Promise<string> {
  return (await transform(text, settingsFor(name, minify))).code;
}

/** As `prepare`, for a file of the runtime. */
export function prepareRuntime(name: string, minify: boolean): Promise<string> {
  const key = `${minify} ${name}`;
  if (!prepared.has(key)) {
    precompiled ??= existsSync(PRECOMPILED_FILE) ? JSON.parse(readFileSync(PRECOMPILED_FILE, "utf8")) : {};
    const text = readFileSync(join(ownFolder, name), "utf8");
    const code = precompiled?.[hashOf(text, name, minify)];
    prepared.set(key, code === undefined ? prepare(text, name, minify) : Promise.resolve(code));
  }
  return prepared.get(key) as Promise<string>;
}

/** The content of `PRECOMPILED_FILE`. */
export async function precompileRuntime(): Promise<Record<string, string>> {
  const names = readdirSync(join(ownFolder, "runtime"), { recursive: true, encoding: "utf8" })
    .map((name) => `runtime/${withSlashes(name)}`)
    .filter((name) => /(?<!\.d)\.ts$/.test(name))
    .sort();
  const entries = names.map(async (name) => {
    const text = readFileSync(join(ownFolder, name), "utf8");
    return [hashOf(text, name, true), await prepare(text, name, true)];
  });
  return Object.fromEntries(await Promise.all(entries));
}

function settingsFor(name: string, minify: boolean): TransformOptions {
  return {
    minifyIdentifiers: minify,
    minifySyntax: minify,
    loader: name.endsWith(".ts") ? "ts" : "js",
    sourcefile: `${OWN_NAMESPACE}:${name}`,
    sourcemap: "inline",
    sourcesContent: false,
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: true } },
  };
}

function hashOf(text: string, name: string, minify: boolean): string {
  return createHash("sha256")
    .update(JSON.stringify(settingsFor(name, minify)))
    .update(text)
    .digest("base64url");
}
