import { statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { ts } from "ts-morph";
import { LIB_FOLDER, NODE_TYPES, OWN_MODULES, RUNTIME_FOLDER, slashed } from "./locations.ts";
import { makeStub, type NeededTypes, type Stub } from "./node-types.ts";
import type { Configuration } from "./tsconfig.ts";

type Settings = ts.ScriptTarget | ts.CreateSourceFileOptions;

/** Parsing the standard library and Node's types is most of a small build, so one process does it once. */
const libraries = new Map<string, Library>();

interface Library {
  version: string;
  text: string;
  file?: ts.SourceFile;
  /** Null if it can have none. */
  stub?: Stub | null;
}

/** Makes programs of the entry and what it imports, parsing again only the files whose text changed. */
export class ProgramLoader {
  readonly #sources = new Map<string, ts.SourceFile>();

  /** `texts` stand in for the files of those names. With `needed`, the rest of Node's types are stubs. */
  load(
    entry: string,
    { options, ambientFiles }: Configuration,
    { texts, needed }: { texts?: Map<string, string>; needed?: NeededTypes },
  ): ts.Program {
    const host = ts.createCompilerHost(options);
    const folder = posix.dirname(slashed(entry));
    host.getCurrentDirectory = () => folder;
    host.getDefaultLibLocation = () => LIB_FOLDER;
    host.getDefaultLibFileName = () => `${LIB_FOLDER}/lib.esnext.d.ts`;
    // Comments are read as raw text; only JavaScript files need theirs parsed, for the types in them.
    host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeInfo;
    const types = nodeTypes(entry, host);
    const stubs: Stub[] = [];
    host.getSourceFile = (name, settings) => {
      const text = texts?.get(name);
      if (text !== undefined) return ts.createSourceFile(name, text, settings, true);
      if (!name.includes("/node_modules/")) return this.#sourceFile(name, settings, needed);
      const library = readLibrary(name);
      if (!library) return undefined;
      if (needed && NODE_TYPES.test(name)) {
        if (library.stub === undefined) library.stub = makeStub(name, library.text) ?? null;
        if (library.stub && !needed.has(library.stub)) {
          stubs.push(library.stub);
          return library.stub.file;
        }
      }
      // Binding sets the parents.
      library.file ??= ts.createSourceFile(name, library.text, settings);
      return library.file;
    };

    const resolutions = ts.createModuleResolutionCache(folder, host.getCanonicalFileName, options);
    // Without it, the package.json above each file is read anew.
    host.getModuleResolutionCache = () => resolutions;
    host.resolveModuleNameLiterals = (literals, from, _reference, _options, file) =>
      literals.map((literal) => {
        const own = OWN_MODULES.get(literal.text);
        if (own) return { resolvedModule: { resolvedFileName: own, extension: ts.Extension.Ts } };
        // @types/node declares these by name, and each search for one on disk would climb to the root.
        if (isBuiltin(literal.text)) {
          if (types[0] && !NODE_TYPES.test(from)) needed?.addModule(literal.text, posix.dirname(types[0]));
          return { resolvedModule: undefined };
        }
        const mode = ts.getModeForUsageLocation(file, literal, options);
        return ts.resolveModuleName(literal.text, from, options, host, resolutions, undefined, mode);
      });

    for (;;) {
      const program = ts.createProgram({ rootNames: [entry, ...ambientFiles, ...types], options, host });
      // A package's reference to Node's types may come before the code that needs one of them.
      if (!needed || needed.accepts(stubs.splice(0))) return program;
    }
  }

  /** Compares texts, since two saves may share one timestamp. */
  #sourceFile(name: string, settings: Settings, needed: NeededTypes | undefined): ts.SourceFile | undefined {
    const text = ts.sys.readFile(name);
    if (text === undefined) return undefined;
    const known = this.#sources.get(name);
    const file = known?.text === text ? known : ts.createSourceFile(name, text, settings, true);
    if (file !== known && !name.startsWith(`${RUNTIME_FOLDER}/`)) needed?.addSource(text);
    this.#sources.set(name, file);
    return file;
  }
}

function readLibrary(name: string): Library | undefined {
  const stats = statSync(name, { throwIfNoEntry: false });
  const version = `${stats?.size} ${stats?.ctimeMs}`;
  if (libraries.get(name)?.version !== version) {
    const text = ts.sys.readFile(name);
    if (text === undefined) return undefined;
    libraries.set(name, { version, text });
  }
  return libraries.get(name);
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
