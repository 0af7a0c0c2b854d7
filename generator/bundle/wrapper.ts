// What makes a bundle run the same as CommonJS and as an ES module: neither `import.meta` nor a top-level `await`
// parses as the first, and the second has no `require` or `__filename`.

import { transform } from "esbuild";

/** Globals of either format, as the bundle reaches them. */
export const WRAPPER_DEFINES = {
  "import.meta": "__nbmcp_meta",
  __filename: "__nbmcp_meta.filename",
  __dirname: "__nbmcp_meta.dirname",
};

// A call site names its own file wherever that was loaded from, which process.argv does not.
const SCOPE = `
  if (!process.getBuiltinModule) {
    console.error("This server needs Node 20.16 or later, and was started with " + process.version + ".");
    process.exit(1);
  }
  const [__nbmcp_meta, __nbmcp_require] = (() => {
    const url = () => process.getBuiltinModule("node:url");
    let filename, required;
    function locate() {
      const { prepareStackTrace, stackTraceLimit } = Error;
      Object.assign(Error, { prepareStackTrace: (_, sites) => sites[0].getFileName(), stackTraceLimit: 1 });
      const name = new Error().stack;
      Object.assign(Error, { prepareStackTrace, stackTraceLimit });
      return name.startsWith("file:") ? url().fileURLToPath(name) : name;
    }
    const load = () => (required ??= process.getBuiltinModule("node:module").createRequire(meta.filename));
    const meta = {
      get filename() { return (filename ??= locate()); },
      get dirname() { return process.getBuiltinModule("node:path").dirname(meta.filename); },
      get url() { return url().pathToFileURL(meta.filename).href; },
      resolve(id) {
        if (/^(\\.|\\/|\\w+:)/.test(id)) return new URL(id, meta.url).href;
        return process.getBuiltinModule(id) ? "node:" + id : url().pathToFileURL(load().resolve(id)).href;
      },
    };
    return [meta, new Proxy((id) => load()(id), { get: (own, key) => own[key] ?? load()[key] })];
  })();`;

let minifiedScope: string | undefined;

/** The text to put before and after the bundle. `before` ends with a line break. */
export async function wrapper(): Promise<{ before: string; after: string }> {
  minifiedScope ??= (await transform(SCOPE, { minify: true })).code.trim();
  return {
    before: `#!/usr/bin/env node\n"use strict";${minifiedScope}(async function(require,module,exports){\n`,
    // With a `module` of its own, `require.main === module` is false in the user's code, as in any imported file.
    after: "})(__nbmcp_require,{});\n",
  };
}
