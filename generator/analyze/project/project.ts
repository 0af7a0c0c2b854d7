import { posix } from "node:path";
import { ts } from "ts-morph";
import { BuildError, type Diagnostic, type Problem } from "../../diagnostics/diagnostic.ts";
import type { Place } from "../../model.ts";
import { LIB_FOLDER, NODE_TYPES, RUNTIME_FOLDER } from "./locations.ts";
import { type Location, placeOf } from "./places.ts";

/** One reading of the user's program, and the faults found in it so far. */
export class Project {
  readonly program: ts.Program;
  readonly checker: ts.TypeChecker;
  readonly entry: ts.SourceFile;
  /** The files that are not part of a library, in the order of their imports. */
  readonly userFiles: ReadonlySet<ts.SourceFile>;
  /** Files other than sources whose bytes went into the model. */
  readonly embeddedFiles = new Set<string>();
  readonly warnings: Diagnostic[] = [];
  readonly #diagnostics = new Map<string, Diagnostic & { place: Place }>();

  constructor(program: ts.Program, entry: ts.SourceFile) {
    this.program = program;
    this.checker = program.getTypeChecker();
    this.entry = entry;
    const folder = posix.dirname(entry.fileName);
    const isLibrary = ({ fileName }: ts.SourceFile): boolean =>
      fileName.startsWith(`${RUNTIME_FOLDER}/`) ||
      fileName.startsWith(`${LIB_FOLDER}/`) ||
      posix.relative(folder, fileName).split("/").includes("node_modules");
    this.userFiles = new Set(program.getSourceFiles().filter((file) => file === entry || !isLibrary(file)));
  }

  isUsers(node: ts.Node): boolean {
    return this.userFiles.has(node.getSourceFile());
  }

  /** Whether the user can be asked to correct a comment in this file. */
  isEditable(file: ts.SourceFile): boolean {
    return this.userFiles.has(file) && !file.isDeclarationFile;
  }

  /** Whether the language or Node declares this. */
  isPlatform(node: ts.Node): boolean {
    const { fileName } = node.getSourceFile();
    return fileName.startsWith(`${LIB_FOLDER}/`) || NODE_TYPES.test(fileName);
  }

  /** Whether "nbmcp" declares this. */
  isOurs(node: ts.Node): boolean {
    return node.getSourceFile().fileName.startsWith(`${RUNTIME_FOLDER}/`);
  }

  /** Whether this is a member of the interface of "nbmcp" with that name. */
  isMemberOf(
    owner: "Context" | "HttpRequest" | "ToolResult" | "ResourceResult",
    member: ts.Symbol | undefined,
  ): boolean {
    const declaredIn = ({ parent }: ts.Declaration): boolean =>
      parent !== undefined && ts.isInterfaceDeclaration(parent) && parent.name.text === owner && this.isOurs(parent);
    return member?.declarations?.some(declaredIn) ?? false;
  }

  /** What a name stands for, through any imports. */
  symbolAt(name: ts.Node): ts.Symbol | undefined {
    const symbol = this.checker.getSymbolAtLocation(name);
    return symbol && this.target(symbol);
  }

  target(symbol: ts.Symbol): ts.Symbol {
    return symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  /** A type for a message: short, and with no path of this machine. */
  describe(type: ts.Type): string {
    const text = this.checker.typeToString(type).replace(/import\("[^"]*"[^)]*\)\.?/g, "");
    return text.length > 60 ? `${text.slice(0, 59)}…` : text;
  }

  get faultCount(): number {
    return this.#diagnostics.size;
  }

  /** A place reached along several paths is reported once for each kind of fault. */
  report(problem: Problem, at: Location | Place, distinction = ""): void {
    const place = "line" in at ? at : placeOf(at);
    const key = [problem.code, place.file, place.line, place.column, distinction].join(":");
    if (!this.#diagnostics.has(key)) this.#diagnostics.set(key, { ...problem, severity: "error", place });
  }

  warn(problem: Problem, at: Location): void {
    this.warnings.push({ ...problem, severity: "warning", place: placeOf(at) });
  }

  throwIfFaulty(): void {
    if (this.#diagnostics.size === 0) return;
    const inOrder = [...this.#diagnostics.values()].sort(({ place: a }, { place: b }) => {
      if (a.file !== b.file) return a.file < b.file ? -1 : 1;
      return a.line - b.line || a.column - b.column;
    });
    throw new BuildError(inOrder);
  }
}
