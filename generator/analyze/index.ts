import { isUtf8 } from "node:buffer";
import { readFileSync, realpathSync } from "node:fs";
import { normalize, relative, resolve } from "node:path";
import { ts } from "ts-morph";
import { missingEntry, notSource, notUtf8, syntaxError } from "../diagnostics/catalogue/project.ts";
import { BuildError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Model } from "../model.ts";
import { type CompileWithTypes, metadataCompiler } from "./project/decorator-metadata.ts";
import { NeededTypes } from "./project/node-types.ts";
import { messageOf, placeOfDiagnostic } from "./project/places.ts";
import { ProgramLoader } from "./project/program.ts";
import { Project } from "./project/project.ts";
import { bundlerOptions, type Configuration, readConfiguration } from "./project/tsconfig.ts";
import { readModel } from "./read-model.ts";
import { SchemaCatalogue } from "./schemas/catalogue.ts";
import type { EvaluatorRun } from "./schemas/child/run.ts";

interface AnalyzerOptions {
  entry: string;
  /** The nearest tsconfig.json unless given. */
  tsconfig?: string | undefined;
}

interface Analysis {
  model: Model;
  /** By real path, the text of each file in which an `elicit` call was given its form's index. Lines are unchanged. */
  rewrittenSources: Map<string, string>;
  /** The sources and configurations that were read, but for those of libraries. */
  files: string[];
  /** What the configuration that governs the entry says of how code is compiled. */
  compilerOptions?: ReturnType<typeof bundlerOptions>;
  compileWithTypes?: CompileWithTypes;
  /** What is allowed, and likely not meant. */
  warnings: Diagnostic[];
  /** Each time that schemas were evaluated. */
  evaluatorRuns: EvaluatorRun[];
}

/** Reads a tools module into a model, without running it. Keep one to make later readings of the same entry fast. */
export class Analyzer {
  /** As `Analysis.files`, and also known after a reading that failed. */
  files: string[];
  readonly #entry: string;
  readonly #tsconfig: string | undefined;
  readonly #loader = new ProgramLoader();
  readonly #needed = new NeededTypes();

  constructor({ entry, tsconfig }: AnalyzerOptions) {
    this.#entry = resolve(entry);
    this.#tsconfig = tsconfig && resolve(tsconfig);
    this.files = [this.#entry];
  }

  /** Reads the files as they are now. Throws a BuildError with all their faults. */
  analyze(): Analysis {
    const shown = relative(process.cwd(), this.#entry) || ".";
    if (ts.sys.directoryExists(this.#entry)) throw BuildError.of(notSource(shown));
    if (!ts.sys.fileExists(this.#entry)) throw BuildError.of(missingEntry(shown));
    const entry = realpathSync(this.#entry);
    const configuration = readConfiguration(entry, this.#tsconfig);
    return this.#needed.untilEnough(() => this.#analyze(entry, shown, configuration));
  }

  #analyze(entry: string, shown: string, configuration: Configuration): Analysis {
    const program = this.#loader.load(entry, configuration, { needed: this.#needed });
    const source = program.getSourceFile(entry);
    if (!source || source.isDeclarationFile || entry.endsWith(".json")) throw BuildError.of(notSource(shown));

    const project = new Project(program, source);
    const sources = [...project.userFiles].map(({ fileName }) => fileName);
    this.files = [...sources, ...configuration.files].map((file) => normalize(file));
    checkSyntax(project);
    return {
      ...this.#read(project),
      files: this.files,
      ...(configuration.path && {
        compilerOptions: bundlerOptions(configuration),
        compileWithTypes: metadataCompiler(entry, configuration, this.#loader),
      }),
    };
  }

  /** A reading that meets new schemas is dropped, faults and all, and made again once they are evaluated. */
  #read(first: Project): Pick<Analysis, "model" | "rewrittenSources" | "warnings" | "evaluatorRuns"> {
    const schemas = new SchemaCatalogue(first.program);
    for (let project = first; ; project = new Project(first.program, first.entry)) {
      try {
        const read = readModel(project, schemas);
        if (!schemas.isWaiting) return { ...read, warnings: project.warnings, evaluatorRuns: schemas.runs };
      } catch (error) {
        if (!(error instanceof BuildError && schemas.isWaiting)) throw error;
      } finally {
        if (!schemas.isWaiting) this.files.push(...project.embeddedFiles);
      }
      schemas.evaluate(project);
    }
  }
}

/** Only a file's first syntax error is sure to be real, and types read from a broken tree would mislead. */
function checkSyntax(project: Project): void {
  for (const file of project.userFiles) {
    if (/\.[cm]?tsx?$/.test(file.fileName) && !isUtf8(readFileSync(file.fileName))) {
      project.report(notUtf8(), { file, start: Math.max(0, file.text.indexOf("\ufffd")), length: 1 });
      continue;
    }
    const [first] = project.program.getSyntacticDiagnostics(file);
    if (first) project.report(syntaxError(messageOf(first)), placeOfDiagnostic(first) ?? file);
  }
  project.throwIfFaulty();
}
