// Packages that stay in node_modules. server.js can have no `import` statement, and `require` cannot load every
// ES module, so a static import becomes an awaited `import()` behind a module that re-exports what it gave.

import { dirname } from "node:path";
import type { Plugin } from "esbuild";
import type { BuildOptions } from "../options.ts";
import { findUp, readText } from "../project/packages.ts";
import { OWN_NAMESPACE } from "./own-code.ts";

const STAGES: Record<string, (name: string) => string> = {
  // esbuild looks up the names of a CommonJS module at run time, so this one can be filled in late.
  members: () => "module.exports = {};",
  load: (name) => `
    import members from ${stage("members", name)};
    const loaded = await import(${JSON.stringify(name)});
    // Node finds only some of a CommonJS package's names; a bundled import would see them all.
    for (const from of [loaded, loaded.default instanceof Object ? loaded.default : {}]) {
      for (const key of Object.keys(from)) {
        if (!Object.hasOwn(members, key)) Object.defineProperty(members, key, { enumerable: true, get: () => from[key] });
      }
    }
    export default loaded.default;`,
  // As for a bundled package, a default import follows Node's rule in a Node ES module, and TypeScript's elsewhere.
  import: (name) => `export { default } from ${stage("load", name)}; export * from ${stage("members", name)};`,
  interop: (name) => `
    import value from ${stage("load", name)};
    export * from ${stage("members", name)};
    export default value?.__esModule && "default" in value ? value.default : value;`,
};

function isNodeModule(file: string): boolean {
  const manifest = findUp(dirname(file), "package.json");
  if (/\.[cm][jt]s$/.test(file) || !manifest) return /\.m[jt]s$/.test(file);
  return JSON.parse(readText(manifest)).type === "module";
}

function stage(step: string, name: string): string {
  return JSON.stringify(`external:${step}/${name}`);
}

export function externals({ external, target }: BuildOptions): Plugin {
  const alternatives = external.map((name) => name.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*"));
  return {
    name: "externals",
    setup(build) {
      if (external.length === 0) return;
      build.onResolve({ filter: /^external:/, namespace: "external" }, ({ path }) => ({
        path: path.slice("external:".length),
        namespace: "external",
      }));
      build.onResolve({ filter: new RegExp(`^(${alternatives.join("|")})(/|$)`) }, (args) => {
        const { path, kind, importer, namespace, pluginData } = args;
        const isOurs = namespace === OWN_NAMESPACE || pluginData === OWN_NAMESPACE;
        if (isOurs || /^(\.|\/|nbmcp($|[:/]))/.test(path)) return undefined;
        return kind === "import-statement" && target === "node"
          ? { path: `${isNodeModule(importer) ? "import" : "interop"}/${path}`, namespace: "external" }
          : { path, external: true };
      });
      build.onLoad({ filter: /^/, namespace: "external" }, ({ path }) => {
        const [step = "", ...name] = path.split("/");
        return { contents: STAGES[step]?.(name.join("/")) };
      });
    },
  };
}
