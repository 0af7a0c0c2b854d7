// The whole pipeline: analyze, emit, bundle, write.

import { Analyzer } from "./analyze/index.ts";
import { bundle } from "./bundle/index.ts";
import type { Needs } from "./bundle/user-code.ts";
import { writeBundle } from "./bundle/write.ts";
import type { Diagnostic } from "./diagnostics/diagnostic.ts";
import { emit } from "./emit/index.ts";
import { checkFetchLimits } from "./fetch-limits.ts";
import type { Model } from "./model.ts";
import type { BuildOptions } from "./options.ts";

export { resolveOptions } from "./project/resolve-options.ts";

export interface BuildResult {
  model: Model;
  outfile: string;
  /** The size of the server's file. */
  bytes: number;
  /** What was copied beside it, by path from its folder. */
  assets: string[];
  /** Every file that the build read. */
  files: string[];
  warnings: Diagnostic[];
}

/** Builds one entry many times, keeping the compiler warm. */
export class Builder {
  readonly #analyzer: Analyzer;
  #needs: Needs | undefined;

  constructor({ entry, tsconfig }: Pick<BuildOptions, "entry" | "tsconfig">) {
    this.#analyzer = new Analyzer({ entry, tsconfig });
  }

  /** The sources and configurations that the last analysis read, even if it failed. */
  get files(): string[] {
    return this.#analyzer.files;
  }

  /** Throws `BuildError`, and then has replaced nothing. */
  async build(options: BuildOptions): Promise<BuildResult> {
    const analysis = this.#analyzer.analyze();
    const { model, files } = analysis;
    if (options.target === "fetch") checkFetchLimits(model);
    const bundled = await bundle({ ...analysis, modules: emit(model, options) }, options, this.#needs);
    this.#needs = bundled.needs;
    await writeBundle(bundled, options.outfile);
    const { code, assets, inputs, warnings } = bundled;
    return {
      model,
      outfile: options.outfile,
      bytes: Buffer.byteLength(code),
      assets: assets.map(({ name }) => name),
      files: [...new Set([...files, ...inputs, ...assets.map(({ source }) => source)])],
      warnings,
    };
  }
}

export function build(options: BuildOptions): Promise<BuildResult> {
  return new Builder(options).build(options);
}
