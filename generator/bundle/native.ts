// A package with native code often bundles without complaint and then fails to load, so it is known by its manifest.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { OnResolveResult, Plugin } from "esbuild";
import { nativeFile, nativePackage } from "../diagnostics/catalogue/build.ts";
import type { Problem } from "../diagnostics/diagnostic.ts";
import { findPackage, packageName, pathInPackages, readText } from "../project/packages.ts";

interface Manifest {
  gypfile?: boolean;
  binary?: unknown;
  napi?: unknown;
  dependencies?: object;
  optionalDependencies?: object;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
}

const ADDON_LOADER = /^(bindings|node-gyp-build.*|prebuild-install|(@\w+\/)?node-pre-gyp|@neon-rs\/load)$/;
const PLATFORM_PACKAGE = /\b(linux|darwin|win32)-(x64|arm64)\b/;

export function nativeAddons(): Plugin {
  return {
    name: "native-addons",
    setup(build) {
      build.onResolve({ filter: /^[@\w]/, namespace: "file" }, ({ path, kind, importer, resolveDir }) => {
        const name = packageName(path);
        const folder = findPackage(resolveDir, name);
        if (!folder || !hasNativeCode(folder)) return undefined;
        // A package that can do without its native speed-up tries it at run time.
        if (kind !== "import-statement" && isOptionalFor(importer, name)) return { path, external: true };
        return refusal(nativePackage(name));
      });
      build.onResolve({ filter: /^\..*\.node$/, namespace: "file" }, ({ path, importer, resolveDir }) => {
        if (!existsSync(join(resolveDir, path))) return undefined;
        const inPackage = pathInPackages(importer);
        return refusal(inPackage ? nativePackage(packageName(inPackage)) : nativeFile(path));
      });
    },
  };
}

function refusal(problem: Problem): OnResolveResult {
  return { errors: [{ text: problem.message, detail: problem }] };
}

function readManifest(folder: string): Manifest {
  return JSON.parse(readText(join(folder, "package.json")));
}

function hasNativeCode(folder: string): boolean {
  const { gypfile, binary, napi, dependencies = {}, optionalDependencies = {} } = readManifest(folder);
  return (
    Boolean(gypfile || binary || napi) ||
    existsSync(join(folder, "binding.gyp")) ||
    Object.keys(dependencies).some((name) => ADDON_LOADER.test(name)) ||
    Object.keys(optionalDependencies).some((name) => PLATFORM_PACKAGE.test(name))
  );
}

function isOptionalFor(importer: string, name: string): boolean {
  const inPackage = pathInPackages(importer);
  if (!inPackage) return false;
  const folder = join(importer.slice(0, -inPackage.length), packageName(inPackage));
  const { optionalDependencies = {}, peerDependenciesMeta } = readManifest(folder);
  return name in optionalDependencies || peerDependenciesMeta?.[name]?.optional === true;
}
