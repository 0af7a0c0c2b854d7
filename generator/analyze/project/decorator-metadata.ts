// `emitDecoratorMetadata` writes types into the code, and esbuild knows no types. So `tsc` compiles the files that have
// decorators.

import { dirname, join } from "node:path";
import { ts } from "ts-morph";
import { findPackage, readText } from "../../project/packages.ts";
import { slashed } from "./locations.ts";
import type { ProgramLoader } from "./program.ts";
import { bundlerOptions, type Configuration } from "./tsconfig.ts";

/** Gives a file's JavaScript, with an inline source map, or undefined if it has no decorator. */
export type CompileWithTypes = (path: string, text: string) => string | undefined;

export function metadataCompiler(
  entry: string,
  configuration: Configuration,
  loader: ProgramLoader,
): CompileWithTypes | undefined {
  const { given } = configuration;
  if (!given.emitDecoratorMetadata || !given.experimentalDecorators) return undefined;
  // `strict` is on by default from TypeScript 6.
  const isOld = typeScriptMajor(entry) < 6;
  const options: ts.CompilerOptions = {
    ...configuration.options,
    // With it, `string | null` is recorded as Object, and without it as String.
    strictNullChecks: given.strictNullChecks ?? given.strict ?? !isOld,
    useDefineForClassFields: bundlerOptions(configuration)?.useDefineForClassFields,
    jsx: ts.JsxEmit.Preserve,
    preserveConstEnums: true,
    inlineSourceMap: true,
    ...Object.fromEntries(OTHER_OUTPUTS.map((name) => [name, undefined])),
  };
  const texts = new Map<string, string>();
  let program: ts.Program | undefined;
  return (path, text) => {
    if (!/\.[cm]?tsx?$/.test(path) || !text.includes("@")) return undefined;
    if (!hasDecorator(ts.createSourceFile(path, text, ts.ScriptTarget.ESNext))) return undefined;
    const name = slashed(path);
    if (program?.getSourceFile(name)?.text !== text) {
      texts.set(name, text);
      const ambientFiles = [...configuration.ambientFiles, ...texts.keys()];
      program = loader.load(entry, { ...configuration, options, ambientFiles }, { texts });
    }
    let compiled: string | undefined;
    program.emit(program.getSourceFile(name), (_, output) => {
      compiled = output;
    });
    return compiled;
  };
}

/** Options that would add outputs, move them or hold them back. */
const OTHER_OUTPUTS = `noEmit noEmitOnError noEmitHelpers importHelpers declaration declarationMap emitDeclarationOnly
  composite incremental sourceMap sourceRoot mapRoot outDir outFile rootDir rewriteRelativeImportExtensions`.split(
  /\s+/,
);

function hasDecorator(node: ts.Node): boolean {
  return ts.isDecorator(node) || node.forEachChild(hasDecorator) === true;
}

/** That of the project's own compiler, or else of ours. */
function typeScriptMajor(entry: string): number {
  const folder = findPackage(dirname(entry), "typescript");
  return Number.parseInt(folder ? JSON.parse(readText(join(folder, "package.json"))).version : ts.version, 10);
}
