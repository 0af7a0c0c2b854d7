// The generated modules, the runtime and the packages that they import. They live in an esbuild namespace,
// so their names do not depend on where nbmcp is installed.

import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, posix } from "node:path";
import type { OnResolveArgs, OnResolveResult, Plugin, PluginBuild } from "esbuild";
import type { Part } from "../options.ts";
import { ownFolder } from "../project/own-package.ts";
import { findPackage, packageName, pathInPackages } from "../project/packages.ts";
import { OWN_NAMESPACE, prepare, prepareRuntime } from "./prepare.ts";

export { OWN_NAMESPACE };

/** Optional peers, which come from the user's project. */
export const PEERS: Partial<Record<Part, string[]>> = {
  redis: ["bullmq", "ioredis"],
  login: ["oidc-provider", "openid-client"],
  otel: ["@opentelemetry/api"],
};

export const PUBLIC_MODULES: Record<string, string> = {
  nbmcp: "runtime/index.ts",
  "nbmcp/bfast": "runtime/bfast/index.ts",
  "nbmcp/openapi": "runtime/openapi/index.ts",
};

/** Loading a file of one of our packages needs its place on disk, which its name in the namespace leaves out. */
export interface OwnFile {
  file: string;
}

export function ownCode(modules: Record<string, string>, entryFolder: string, minify: boolean): Plugin {
  return {
    name: "own-code",
    setup(build) {
      build.onResolve({ filter: /^nbmcp(\/bfast|\/openapi)?$/ }, ({ path }) => own(PUBLIC_MODULES[path] as string));
      build.onResolve({ filter: /^nbmcp:(generated|runtime)\// }, ({ path }) => own(path.slice("nbmcp:".length)));
      build.onResolve({ filter: /^/, namespace: OWN_NAMESPACE }, (args) => {
        const { path, importer, kind } = args;
        if (path === "nbmcp:user" || isBuiltin(path)) return undefined;
        if (importer.startsWith("node_modules/")) return resolveInPackage(build, args, args.resolveDir);
        if (path.startsWith(".")) return own(posix.join(posix.dirname(importer), path));
        if ([PEERS.redis, PEERS.otel].flat().includes(packageName(path))) {
          // As from a module of the user's, who may import the same package.
          return build.resolve(path, { kind, resolveDir: entryFolder, importer: join(entryFolder, "peer.ts") });
        }
        const from = PEERS.login?.includes(packageName(path)) ? entryFolder : ownFolder;
        // From inside node_modules, no tsconfig's `paths` apply.
        return resolveInPackage(build, args, findPackage(from, packageName(path)) ?? from);
      });

      build.onLoad({ filter: /^generated\//, namespace: OWN_NAMESPACE }, async ({ path }) => {
        const text = modules[path.slice("generated/".length)];
        return { contents: minify && text ? await prepare(text, path, minify) : text, resolveDir: entryFolder };
      });
      build.onLoad({ filter: /^/, namespace: OWN_NAMESPACE }, async ({ path, pluginData }) => {
        if (Object.hasOwn(modules, path)) return { contents: modules[path] };
        const file = (pluginData as OwnFile | undefined)?.file ?? join(ownFolder, path);
        const resolveDir = dirname(file);
        if (!path.endsWith(".ts")) return { contents: readFileSync(file), loader: "default", resolveDir };
        return { contents: await prepareRuntime(path, minify), loader: "js", resolveDir };
      });
    },
  };
}

function own(path: string): OnResolveResult {
  return { path, namespace: OWN_NAMESPACE };
}

async function resolveInPackage(build: PluginBuild, args: OnResolveArgs, resolveDir: string): Promise<OnResolveResult> {
  const { path, kind } = args;
  // Extras that ws and debug try at run time. Whether they are installed must not change the output.
  if (["bufferutil", "utf-8-validate", "supports-color"].includes(path)) return { path, external: true };
  // Koa's deprecation notices would evaluate code as it loads. This build of their library has no notices.
  const wanted = path === "depd" ? "depd/lib/browser/index.js" : path;
  const {
    path: file,
    errors,
    sideEffects,
  } = await build.resolve(wanted, { kind, resolveDir, pluginData: OWN_NAMESPACE });
  if (errors.length > 0) return { errors };
  return { ...own(`node_modules/${pathInPackages(file)}`), sideEffects, pluginData: { file } satisfies OwnFile };
}
