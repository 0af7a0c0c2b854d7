import { posix } from "node:path";
import { ts } from "ts-morph";
import { LIB_FOLDER, OWN_MODULES, RUNTIME_FOLDER, slashed } from "./locations.ts";
import type { Configuration } from "./tsconfig.ts";

type Parses = Map<string, ts.SourceFile>;

/** Parsing the standard library and Node's types is most of a small build, so one process does it once. */
const libraryParses: Parses = new Map();

/** Makes programs of the entry and what it imports, parsing again only the files whose text changed. */
export class ProgramLoader {
  readonly #parses: Parses = new Map();

  load(entry: string, { options, ambientFiles }: Configuration): ts.Program {
    const host = ts.createCompilerHost(options);
    const folder = posix.dirname(slashed(entry));
    host.getCurrentDirectory = () => folder;
    host.getDefaultLibLocation = () => LIB_FOLDER;
    host.getDefaultLibFileName = () => `${LIB_FOLDER}/lib.esnext.d.ts`;
    // Comments are read as raw text; only JavaScript files need theirs parsed, for the types in them.
    host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeInfo;
    host.getSourceFile = (name, settings) => this.#sourceFile(name, settings);

    const resolutions = ts.createModuleResolutionCache(folder, host.getCanonicalFileName, options);
    host.resolveModuleNameLiterals = (literals, from, _reference, _options, file) =>
      literals.map((literal) => {
        const own = OWN_MODULES.get(literal.text);
        if (own) return { resolvedModule: { resolvedFileName: own, extension: ts.Extension.Ts } };
        const mode = ts.getModeForUsageLocation(file, literal, options);
        return ts.resolveModuleName(literal.text, from, options, host, resolutions, undefined, mode);
      });

    return ts.createProgram({ rootNames: [entry, ...ambientFiles, ...nodeTypes(entry, host)], options, host });
  }

  #sourceFile(name: string, settings: ts.ScriptTarget | ts.CreateSourceFileOptions): ts.SourceFile | undefined {
    const text = ts.sys.readFile(name);
    if (text === undefined) return undefined;
    const parses = name.includes("/node_modules/") ? libraryParses : this.#parses;
    const known = parses.get(name);
    if (known?.text === text) return known;
    const parsed = ts.createSourceFile(name, text, settings, true);
    parses.set(name, parsed);
    return parsed;
  }
}

/** The project's own @types/node, or else ours: without one, what `readFile` returns would silently be `any`. */
function nodeTypes(entry: string, host: ts.CompilerHost): string[] {
  const options = { moduleResolution: ts.ModuleResolutionKind.Bundler, typeRoots: [] };
  for (const from of [entry, `${RUNTIME_FOLDER}/index.ts`]) {
    const found = ts.resolveTypeReferenceDirective("node", from, options, host).resolvedTypeReferenceDirective;
    if (found?.resolvedFileName) return [found.resolvedFileName];
  }
  return [];
}
