import { isBuiltin } from "node:module";
import type { Plugin } from "esbuild";

/** Loads each Node built-in when the module that imports it runs, and with no `import` statement in the output. */
export function builtins(): Plugin {
  return {
    name: "builtins",
    setup(build) {
      build.onResolve({ filter: /^(node:|[a-z_][\w/]*$)/ }, ({ path }) =>
        // A prefixed name may be built into a newer Node than the one that builds.
        path.startsWith("node:") || isBuiltin(path)
          ? { path: path.replace(/^node:/, ""), namespace: "node", sideEffects: false }
          : undefined,
      );
      build.onLoad({ filter: /^/, namespace: "node" }, ({ path }) => {
        const id = JSON.stringify(`node:${path}`);
        // `require` gives the usual error on a Node that lacks the module.
        return { contents: `module.exports = process.getBuiltinModule(${id}) ?? __nbmcp_require(${id});` };
      });
    },
  };
}
