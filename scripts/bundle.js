// The second step of `npm run build`. It only makes the commands quicker: what `tsc` wrote works without it.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { isOnDisk } from "../dist/generator/bundle/messages.js";
import { PRECOMPILED_FILE, precompileRuntime } from "../dist/generator/bundle/prepare.js";
import { ownDependencies, ownFolder } from "../dist/generator/project/own-package.js";

/** The packages that every build loads. */
const INLINED = ["@eslint-community/regexpp", "ajv", "ajv-formats", "handlebars", "tinyglobby", "yargs"];

const common = { absWorkingDir: ownFolder, bundle: true, platform: "node", target: "node20.19" };

// Node takes longer to find and link 500 modules than to run them, and V8's code can be kept for one script.
const { metafile } = await build({
  ...common,
  // As the entry itself, it would bring its hashbang.
  stdin: { contents: 'import "./generator/cli/main.ts";', resolveDir: ownFolder },
  outfile: "dist/generator/cli/commands.cjs",
  format: "cjs",
  external: ownDependencies.filter((name) => !INLINED.includes(name)),
  alias: { "ts-morph": "./generator/cli/bundled/ts-morph.ts" },
  // A script that is run from cached code has no `import()`.
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "ownUrl" },
  banner: { js: '"use strict"; const ownUrl = require("node:url").pathToFileURL(__filename).href;' },
  metafile: true,
  plugins: [lazyStringWidth()],
});
await build({
  ...common,
  entryPoints: ["generator/cli/bundled/launch.ts"],
  outfile: "dist/generator/cli/main.js",
  format: "esm",
});
writeFileSync(
  join(ownFolder, "dist/generator/cli/commands.licenses.txt"),
  licensesOf(Object.keys(metafile.inputs).filter(isOnDisk)),
);
writeFileSync(PRECOMPILED_FILE, JSON.stringify(await precompileRuntime()));

/**
 * yargs needs it only to lay out help, and it loads Unicode tables as it starts.
 * @returns {import("esbuild").Plugin}
 */
function lazyStringWidth() {
  const name = "lazy";
  return {
    name,
    setup(build) {
      build.onResolve({ filter: /^string-width$/, namespace: "file" }, ({ importer }) => ({
        path: relative(ownFolder, dirname(importer)),
        namespace: name,
      }));
      build.onLoad({ filter: /^/, namespace: name }, ({ path }) => ({
        contents: 'export default (...given) => require("string-width").default(...given);',
        resolveDir: join(ownFolder, path),
      }));
    },
  };
}

/**
 * @param {string[]} files
 * @returns {string} The licence of each package that they are in.
 */
function licensesOf(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const texts = [...folders].sort().map((path) => {
    const folder = join(ownFolder, path);
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((one) => /^licen[cs]e/i.test(one));
    return `${name} ${version}\n\n${file ? readFileSync(join(folder, file), "utf8") : license}`;
  });
  return texts.join(`\n${"-".repeat(80)}\n`);
}
