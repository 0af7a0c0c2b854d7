// What the build changes in one module before esbuild reads it, and what it must know of it.

import { isBuiltin } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ts } from "ts-morph";
import { computedImport, sloppyCode, unresolvedPath } from "../../diagnostics/catalogue/build.ts";
import type { Diagnostic, Problem } from "../../diagnostics/diagnostic.ts";
import type { Place } from "../../model.ts";
import type { BuildOptions } from "../../options.ts";
import { isCommonJs } from "../../project/module-format.ts";
import { packageName } from "../../project/packages.ts";
import { type FileReference, findFileReferences } from "./file-references.ts";
import { ownLocation } from "./paths.ts";
import { type ModuleUse, moduleUses, plainRequires } from "./requires.ts";
import { scriptGuards } from "./script-guards.ts";
import { sloppyUses } from "./sloppy-mode.ts";
import { applyEdits, type Edit, ParsedModule, replace } from "./syntax.ts";

export interface ReadModule {
  text: string;
  references: FileReference[];
  /** The packages whose files it looks up, as with `require.resolve("pkg/x")`. */
  resolvedPackages: string[];
  /** The relative paths that it looks up in that way. */
  resolvedPaths: string[];
  /** Whether it loads a module whose name is known only at run time. */
  loadsByName: boolean;
  diagnostics: Diagnostic[];
}

export interface ModuleRole {
  /** Whether it is of a package, where anything that a bundle would break gets the package shipped instead. */
  isOfPackage: boolean;
  /** Whether a worker or a process starts with it. */
  isMain: boolean;
}

const ASKS_WHERE_IT_IS = /import\.meta|__filename|__dirname|module\.parent|require\.main/;
const LOADS = /\brequire\b|\bimport\s*\(/;

export function readModule(path: string, text: string, role: ModuleRole, options: BuildOptions): ReadModule {
  const read: ReadModule = {
    text,
    references: [],
    resolvedPackages: [],
    resolvedPaths: [],
    loadsByName: false,
    diagnostics: [],
  };
  // `tsc` makes every TypeScript module strict.
  const maybeSloppy = !role.isOfPackage && isCommonJs(path);
  if (!ASKS_WHERE_IT_IS.test(text) && !maybeSloppy && (role.isOfPackage || !LOADS.test(text))) return read;

  const module = new ParsedModule(path, text);
  const edits = [...plainRequires(module), ...scriptGuards(module, role.isMain)];
  if (role.isOfPackage && options.target !== "fetch") return { ...read, text: applyEdits(text, edits) };

  const uses = moduleUses(module);
  const files = findFileReferences(module, uses);
  const isEdited = (node: ts.Node): boolean => files.edits.some(({ start, end }) => start < node.end && end > node.pos);
  const computed = uses.filter((use) => isComputed(use) && !isEdited(use.node));
  const report = (severity: Diagnostic["severity"], problem: Problem, place: Place): void =>
    void read.diagnostics.push({ ...problem, severity, place });
  if (maybeSloppy)
    for (const { node, what } of sloppyUses(module)) report("error", sloppyCode(what), module.placeOf(node));
  // Whoever names assets has dealt with the paths that the build cannot follow.
  if (!role.isOfPackage && !options.runsInPlace && options.assets.length === 0) {
    for (const place of files.unresolved) report("warning", unresolvedPath(), place);
    for (const { node } of computed) report("warning", computedImport(), module.placeOf(node));
  }
  return {
    ...read,
    text: applyEdits(text, [...edits, ...files.edits, ...(options.runsInPlace ? sourceLocations(module) : [])]),
    references: files.references,
    resolvedPackages: uses.flatMap(({ kind, specifier = "" }) =>
      kind === "resolve" && /^[@\w]/.test(specifier) && !isBuiltin(specifier) ? packageName(specifier) : [],
    ),
    resolvedPaths: uses.flatMap(({ kind, specifier = "" }) =>
      kind === "resolve" && specifier.startsWith(".") ? specifier : [],
    ),
    loadsByName: computed.length > 0,
  };
}

/** Of a relative path that ends in an extension, such as `./locales/${name}.json`, esbuild bundles every match. */
function isComputed({ argument, specifier }: ModuleUse): boolean {
  if (!argument || specifier !== undefined) return false;
  const isPattern = ts.isTemplateExpression(argument) || ts.isBinaryExpression(argument);
  return !(isPattern && /^["'`]\.\.?\/.*\.\w+["'`]$/s.test(argument.getText()));
}

/** Makes `__dirname` and the like what they are in the source. */
function sourceLocations(module: ParsedModule): Edit[] {
  return module.nodes.flatMap((node) => {
    const own = ownLocation(node, module);
    if (!own) return [];
    return replace(node, JSON.stringify(own.form === "href" ? pathToFileURL(own.path).href : resolve(own.path)));
  });
}
