// esbuild reads files in a process of its own, where no observer sees it. It reports the modules and their imports,
// and from those this works out every place that it can have looked in.

import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { ModuleGraph } from "../bundle/index.ts";
import { packageName, pathInPackages, readText } from "../project/packages.ts";
import type { Observer } from "./observations.ts";

const PLUG_AND_PLAY = [".pnp.cjs", ".pnp.js", ".pnp.data.json"];
const CONFIGURATIONS = ["tsconfig.json", "jsconfig.json"];

/** False if they cannot be known. */
export function noteBundlerReads(observer: Observer, { imports, compilerOptions }: ModuleGraph): boolean {
  const folders = new Set<string>();
  const named = new Set<string>();
  /** An extension may be added or changed, and a folder stands for its index or its package's main file. */
  const notePath = (path: string): void => {
    if (named.has(path)) return;
    named.add(path);
    observer.note("listing", dirname(path));
    observer.note("listing", path);
    const manifest = join(path, "package.json");
    observer.note("content", manifest);
    for (const main of mainFiles(manifest)) notePath(resolve(path, main));
  };
  const hasNone = (folder: string, names: string[]): boolean =>
    names.every((name) => {
      observer.note("presence", join(folder, name));
      return !existsSync(join(folder, name));
    });

  for (const [file, specifiers] of imports) {
    observer.note("content", file);
    observer.note("content", `${file}.map`);
    observer.note("listing", dirname(file));
    const above = foldersAbove(file);
    for (const folder of above) folders.add(folder);
    // Unless it is given options, esbuild follows the configuration nearest to a file, and all that it extends.
    if (!compilerOptions && !pathInPackages(file) && !above.every((one) => hasNone(one, CONFIGURATIONS))) return false;
    for (const specifier of specifiers) {
      // A pattern, which has esbuild search folders to any depth.
      if (specifier.includes("*")) return false;
      if (/^\.\.?(\/|$)/.test(specifier) || isAbsolute(specifier)) {
        notePath(resolve(dirname(file), specifier));
        continue;
      }
      if (!pathInPackages(file)) for (const path of aliasedPaths(specifier, compilerOptions)) notePath(path);
      for (const packages of above.map((folder) => join(folder, "node_modules")).filter((one) => existsSync(one))) {
        notePath(join(packages, packageName(specifier)));
        notePath(join(packages, specifier));
      }
    }
  }

  for (const folder of folders) {
    observer.note("content", join(folder, "package.json"));
    observer.note("listing", join(folder, "node_modules"));
    if (!hasNone(folder, PLUG_AND_PLAY)) return false;
  }
  return true;
}

function foldersAbove(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];
}

function mainFiles(manifest: string): string[] {
  try {
    const { main, module } = existsSync(manifest) ? JSON.parse(readText(manifest)) : {};
    return [main, module].filter((path) => typeof path === "string");
  } catch {
    return [];
  }
}

/** Where the tsconfig's `paths` and `baseUrl` may lead. */
function aliasedPaths(specifier: string, { baseUrl, paths = {} }: ModuleGraph["compilerOptions"] = {}): string[] {
  const aliased = Object.entries(paths).flatMap(([alias, targets]) => {
    const [start = "", end = ""] = alias.split("*");
    if (!specifier.startsWith(start) || !specifier.endsWith(end)) return [];
    return targets.map((target) =>
      resolve(target.split("*").join(specifier.slice(start.length, specifier.length - end.length))),
    );
  });
  return baseUrl ? [...aliased, resolve(baseUrl, specifier)] : aliased;
}
