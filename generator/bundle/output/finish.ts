// From esbuild's output to the text of a file and its source map.

import { transform } from "esbuild";
import { ts } from "ts-morph";
import type { BuildOptions } from "../../options.ts";
import { pathInPackages } from "../../project/packages.ts";
import type { Compiled } from "../compile.ts";
import { isOnDisk } from "../messages.ts";
import { OWN_NAMESPACE } from "../own-code.ts";
import { applyEdits, type Edit } from "../source/syntax.ts";
import { breakCycles } from "./cycles.ts";
import { moduleSpans, type Span } from "./modules.ts";
import { dropNames, keepNames } from "./names.ts";
import { modulePrelude, wrapper } from "./wrapper.ts";

const RUNTIME = new RegExp(`^${OWN_NAMESPACE}:(runtime|node_modules)/`);

export interface Mapped {
  code: string;
  map: string;
}

/** `urls` has the URL for each placeholder of a file. */
export async function finish(compiled: Compiled, urls: Map<string, string>, options: BuildOptions): Promise<Mapped> {
  const { code, map } = await finishBody(compiled, urls, options.minify);
  const around =
    options.target === "fetch"
      ? undefined
      : await (compiled.script || options.target === "handler" ? modulePrelude() : wrapper(code));
  const { before = "", after = "" } = around ?? {};
  const addedLines = ";".repeat(before.split("\n").length - 1);
  return { code: before + code + after, map: map.replace(/"mappings":"/, `$&${addedLines}`) };
}

/** As `finish`, without the wrapper around the code. */
export async function finishBody(compiled: Compiled, urls: Map<string, string>, minify: boolean): Promise<Mapped> {
  // These are most of a bundle, and need no syntax tree.
  const runtime = moduleSpans(compiled.code, compiled.metafile).filter(({ name }) => RUNTIME.test(name));
  const edits = [
    ...runtime.flatMap((module) => dropNames(compiled.code, module)),
    ...editsApartFrom(runtime, compiled.code, (rest) => {
      const settings = { languageVersion: ts.ScriptTarget.ESNext, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
      const tree = ts.createSourceFile("bundle.js", rest, settings, true);
      return [...keepNames(tree, (module) => module.startsWith(`${OWN_NAMESPACE}:`)), ...breakCycles(tree)];
    }),
  ];
  let { map } = compiled;
  let code = withPortableNames(applyEdits(compiled.code, edits), new Set(Object.keys(compiled.metafile.inputs)));
  code = code.replace(/nbmcp-file:[0-9a-f]{40}/g, (placeholder) => urls.get(placeholder) ?? placeholder);
  if (minify) {
    const mapped = `${code}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString("base64")}`;
    // One character beyond Latin-1 would have V8 hold the whole source at two bytes a character.
    const settings = {
      minifyWhitespace: true,
      charset: "ascii",
      sourcemap: "external",
      sourcesContent: false,
    } as const;
    ({ code, map } = await transform(mapped, { ...settings, logLevel: "silent" }));
  }
  return { code, map: portableMap(map) };
}

/** Has `edit` work on the code without these modules. Its edits lie within statements, and so never across a cut. */
function editsApartFrom(modules: Span[], code: string, edit: (rest: string) => Edit[]): Edit[] {
  let rest = "";
  const cuts = modules.map(({ start, end }, at) => {
    rest += code.slice(modules[at - 1]?.end ?? 0, start);
    return { at: rest.length, shift: end - rest.length };
  });
  return edit(rest + code.slice(modules.at(-1)?.end ?? 0)).map(({ start, end, text }) => {
    const shift = cuts.findLast(({ at }) => at <= start)?.shift ?? 0;
    return { start: start + shift, end: end + shift, text };
  });
}

/** Where node_modules is a link, the real path of a package tells of the machine. */
function portableName(name: string): string {
  return isOnDisk(name) && pathInPackages(name) ? `node_modules/${pathInPackages(name)}` : name;
}

/** esbuild names each module in a comment, and in the function that wraps it. */
function withPortableNames(code: string, names: Set<string>): string {
  return code.replace(/^( *(?:\/\/ |(?:async )?"))([^"\n]+)/gm, (whole, start, name) =>
    names.has(name) ? start + portableName(name) : whole,
  );
}

function portableMap(text: string): string {
  const map: { sources: string[] } = JSON.parse(text);
  return JSON.stringify({ ...map, sources: map.sources.map(portableName) });
}
