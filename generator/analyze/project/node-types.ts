// Parsing and binding Node's types would be most of a small build, and a program looks into few of their modules. The
// others stand in it as stubs: files that declare the same modules and globals, with nothing in the modules. If the
// checker does look into one, the reading is dropped and made again with the real file. So the model is the same
// either way, and a wrong guess at what is needed costs only time.

import { posix } from "node:path";
import { ts } from "ts-morph";

/** Anything at the top level but a module or a comment, and any addition to another module. */
const IRREGULAR =
  /^(?!declare module ["']|\}\r?$|\/\*|\/\/(?!\/)|\s|$)|^[ \t]+(declare |(?<!^ {4})global\b|module ["'])/m;
/** What a stub keeps: where each module begins and ends, and the globals that it declares. */
const KEPT = /^(?:declare module ["'].*|\}| {4}global \{\r?$[\s\S]*?^ {4}\})/gm;
const MODULE_NAME = /^declare module ["'](.+?)["']/gm;
const GLOBAL_NAME = /^ {8}(?:var|const|function|interface|class|type) (\w+)/gm;
const IMPORT = /^[ \t]*(?:import|export|\}).*(?:from |require\()["'](.+?)["']/gm;

/** The types of `fetch` are in a package of their own, which declares no globals. */
const UNDICI = "/node_modules/undici-types/index.d.ts";
const UNDICI_NAMES = ["fetch", "Request", "RequestInit", "Response", "Headers", "FormData", "WebSocket"];

/** After so many readings were dropped, the next has no stubs. */
const MOST_MISSES = 3;

export interface Stub {
  file: ts.SourceFile;
  /** Code that has one of these words is likely to need the real file. */
  names: string[];
  /** Those that the real file declares. */
  modules: string[];
}

/** What the compiler has, and does not declare. */
type Binder = { bindSourceFile(file: ts.SourceFile, options: ts.CompilerOptions): void };
type Bound = ts.Node & { symbol?: ts.Symbol };

/** The stubs that the checker has looked into during this reading. */
const entered = new Set<string>();

/** Undefined for a file that is not laid out as @types/node lays out its modules, or that is mostly globals. */
export function makeStub(name: string, text: string): Stub | undefined {
  const isUndici = name.endsWith(UNDICI);
  if (!isUndici && IRREGULAR.test(text)) return undefined;
  const outline = isUndici ? "export {};" : (text.match(KEPT) ?? []).join("\n");
  if (outline.length > text.length / 2) return undefined;
  const found = (pattern: RegExp): string[] => [...outline.matchAll(pattern)].map(([, one = ""]) => one);
  // As inspector.generated.d.ts does to inspector.d.ts. To merge two stubs of a module, the checker would look into both.
  const mainFile = name.replace(/\.\w+\.d\.ts$/, ".d.ts");
  const addsToAnother = mainFile !== name && !outline.includes(" global {") && ts.sys.fileExists(mainFile);
  const file = ts.createSourceFile(name, addsToAnother ? "" : outline, ts.ScriptTarget.ESNext);
  (ts as unknown as Binder).bindSourceFile(file, {});
  for (const { symbol } of (isUndici ? [file] : file.statements) as Bound[]) {
    // Whatever the checker learns of a module, or of a name in it, it learns from here.
    Object.defineProperty(symbol, "exports", {
      get() {
        entered.add(name);
        throw new Error(`${name} was not read.`);
      },
    });
  }
  return { file, names: isUndici ? UNDICI_NAMES : found(GLOBAL_NAME), modules: found(MODULE_NAME) };
}

/** What the programs of one entry are known or likely to need of Node's types. */
export class NeededTypes {
  readonly #files = new Set<string>();
  readonly #words = new Set<string>();
  #misses = 0;

  /** Runs `read` until it has looked into no stub. */
  untilEnough<T>(read: () => T): T {
    for (;;) {
      entered.clear();
      try {
        const result = read();
        if (entered.size === 0) return result;
      } catch (error) {
        if (entered.size === 0) throw error;
      }
      for (const name of entered) this.#addFile(name, /^.*\/@types\/node/.exec(name)?.[0] ?? "");
      this.#misses++;
    }
  }

  has({ file, names }: Stub): boolean {
    return this.#misses >= MOST_MISSES || this.#files.has(file.fileName) || names.some((name) => this.#words.has(name));
  }

  /** Whether a program can do with these stubs. If not, it is made again. */
  accepts(stubs: Stub[]): boolean {
    const guarded = new Set(stubs.flatMap(({ file, modules }) => (file.statements.length > 0 ? modules : [])));
    for (const { file, modules } of stubs)
      if (!modules.every((one) => guarded.has(one))) this.#files.add(file.fileName);
    return !stubs.some((stub) => this.has(stub));
  }

  addSource(text: string): void {
    for (const word of text.match(/\w+/g) ?? []) this.#words.add(word);
  }

  /** `folder` is that of @types/node. */
  addModule(specifier: string, folder: string): void {
    this.#addFile(posix.join(folder, `${specifier.replace(/^node:/, "")}.d.ts`), folder);
  }

  #addFile(name: string, folder: string): void {
    if (this.#files.has(name)) return;
    this.#files.add(name);
    const text = (folder && ts.sys.readFile(name)) || "";
    // The files with globals would lead to all the others.
    if (text.includes(" global {")) return;
    for (const [, imported = ""] of text.matchAll(IMPORT)) this.addModule(imported, folder);
  }
}
