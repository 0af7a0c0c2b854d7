// The whole pipeline: analyze, emit, bundle, write.

import { parse } from "node:path";
import { Analyzer } from "./analyze/index.ts";
import type { EvaluatorRun } from "./analyze/schemas/child/run.ts";
import { bundle, type Hints, type ModuleGraph, startBundler } from "./bundle/index.ts";
import type { Shipped } from "./bundle/packages/copies.ts";
import { prepareWrite, type SideFile } from "./bundle/write.ts";
import { hostWarnings } from "./contract/host-rules.ts";
import type { Diagnostic } from "./diagnostics/diagnostic.ts";
import { asBuildError } from "./diagnostics/unexpected.ts";
import { emit } from "./emit/index.ts";
import { handlerTypes } from "./emit/wiring/handler-types.ts";
import { checkFetchLimits } from "./fetch-limits.ts";
import type { Model } from "./model.ts";
import type { BuildOptions } from "./options.ts";
import { checkSearchNames } from "./search-names.ts";
import { buildViews } from "./views/index.ts";

export { resolveOptions } from "./project/resolve-options.ts";

export interface BuildResult {
  model: Model;
  outfile: string;
  /** The size of the server's file. */
  bytes: number;
  /** The data files and workers' scripts beside it, by path from its folder. */
  assets: string[];
  /** The packages in its node_modules. */
  shipped: Shipped;
  /** Every file that the build read. */
  files: string[];
  warnings: Diagnostic[];
}

/** A build that is not written yet. */
export interface PreparedBuild extends BuildResult {
  output: { code: string; map: string; sideFiles: SideFile[]; folders: string[] };
  /** What it rests on, besides the files that this process read. */
  basis: { graph: ModuleGraph; evaluatorRuns: EvaluatorRun[] };
  write(): Promise<void>;
}

/** Of the warnings about hosts, those of something that a host cuts or refuses. The rest is advice, which `check` gives. */
const HOST_LIMITS = ["NB601", "NB602", "NB603", "NB604"];

/** Builds one entry many times, keeping the compiler warm. */
export class Builder {
  readonly #analyzer: Analyzer;
  #hints: Hints | undefined;

  constructor({ entry, tsconfig }: Pick<BuildOptions, "entry" | "tsconfig">) {
    this.#analyzer = new Analyzer({ entry, tsconfig });
  }

  /** The sources and configurations that the last analysis read, even if it failed. */
  get files(): string[] {
    return this.#analyzer.files;
  }

  /** Throws `BuildError`, and then has replaced nothing. */
  async build(options: BuildOptions): Promise<BuildResult> {
    const { write, output: _, basis: __, ...result } = await this.prepare(options);
    await write();
    return { ...result, warnings: warningsOf(result, options) };
  }

  /** All of a build but the writing, so that `check` fails exactly when a build does. */
  async prepare(options: BuildOptions): Promise<PreparedBuild> {
    try {
      startBundler();
      const analysis = this.#analyzer.analyze();
      const views = await buildViews(analysis.model, options);
      const { model } = views;
      if (options.target === "fetch") checkFetchLimits(model);
      if (options.parts.includes("search")) checkSearchNames(model);
      // Under `dev`, making the code short would take longer than it saves.
      const modules = emit(model, { ...options, minify: options.minify && !options.isForDev });
      const bundled = await bundle({ ...analysis, modules }, options, this.#hints);
      const { code, map, assets, folders, packageFiles, shipped, inputs, warnings } = bundled;
      this.#hints = bundled.hints;
      views.refuseLeaks(inputs);
      const types =
        options.target === "handler"
          ? [{ name: typesFileOf(options.outfile), text: handlerTypes(model, options) }]
          : [];
      const sideFiles = [...assets, ...types, ...packageFiles];
      return {
        model,
        outfile: options.outfile,
        bytes: Buffer.byteLength(code),
        assets: assets.map(({ name }) => name),
        shipped,
        files: [...new Set([...analysis.files, ...views.files, ...inputs])],
        warnings: [...analysis.warnings, ...views.warnings, ...warnings],
        output: { code, map, sideFiles, folders },
        basis: { graph: bundled.graph, evaluatorRuns: analysis.evaluatorRuns },
        write: prepareWrite(code, map, sideFiles, folders, options.outfile),
      };
    } catch (error) {
      throw asBuildError(error);
    }
  }
}

/** All that a build warns of. */
export function warningsOf({ model, warnings }: BuildResult, options: BuildOptions): Diagnostic[] {
  return [...warnings, ...hostWarnings(model, options).filter(({ code }) => HOST_LIMITS.includes(code))];
}

/** Where TypeScript looks for the declarations of a module. */
function typesFileOf(file: string): string {
  const { name, ext } = parse(file);
  return `${name}.d.${ext === ".mjs" ? "mts" : "ts"}`;
}

export function build(options: BuildOptions): Promise<BuildResult> {
  return new Builder(options).build(options);
}
