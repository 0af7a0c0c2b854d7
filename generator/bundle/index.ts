// Joins the generated modules, the runtime and the user's code into one file, and gathers what must lie beside it.

import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type BuildFailure, type Message, transform } from "esbuild";
import { missingPeers } from "../diagnostics/catalogue/build.ts";
import { BuildError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { BuildOptions } from "../options.ts";
import { findPackage, pathInPackages } from "../project/packages.ts";
import { planAssets } from "./assets.ts";
import { type Assumptions, type Compiled, compile, type Sources } from "./compile.ts";
import { untracedPackages } from "./instrumented.ts";
import { fileOfModule, isOnDisk, toDiagnostic } from "./messages.ts";
import { finish } from "./output/finish.ts";
import { PEERS } from "./own-code.ts";
import { copyPackages, type Shipped } from "./packages/copies.ts";
import { Packages } from "./packages/installed.ts";
import { Shipping } from "./packages/shipping.ts";
import { isBuiltInParts, joinParts, userModules } from "./parts.ts";
import type { FileReference } from "./source/file-references.ts";
import type { SideFile } from "./write.ts";

export interface Bundle {
  code: string;
  map: string;
  /** Data files, and the scripts of workers. */
  assets: SideFile[];
  folders: string[];
  packageFiles: SideFile[];
  shipped: Shipped;
  /** The modules that were read, and the data files that the server only reads. */
  inputs: string[];
  warnings: Diagnostic[];
  hints: Hints;
  graph: ModuleGraph;
}

/** What esbuild was asked to find on disk. */
export interface ModuleGraph extends Pick<Sources, "compilerOptions"> {
  /** By each module that was read, its imports as they are written, and the files that it names. */
  imports: Map<string, Set<string>>;
}

/** What one build learned, which saves the next of the same project a pass. */
export interface Hints extends Assumptions {
  /** Why installed packages could not be bundled. */
  reasons: Map<string, string>;
}

/** Has esbuild's process start while this one is busy. If it cannot, the build will say so. */
export function startBundler(): void {
  transform("").catch(() => {});
}

export async function bundle(sources: Sources, options: BuildOptions, hints?: Hints): Promise<Bundle> {
  const entry = realpathSync(options.entry);
  const folder = dirname(entry);
  for (const part of options.parts) {
    const absent = PEERS[part]?.filter((name) => !findPackage(folder, name)) ?? [];
    if (absent.length > 0) throw BuildError.of(missingPeers(part, absent));
  }

  const packages = new Packages(entry);
  const shipping = new Shipping(packages, options, hints?.reasons ?? new Map());
  const imports: ModuleGraph["imports"] = new Map();
  const failed = new Set<string>();
  let assumed: Assumptions = hints ?? { startsPrograms: options.external.length > 0, beside: new Map() };
  const isInParts = isBuiltInParts(options);
  const bundled = isInParts ? { ...sources, modules: await userModules(sources) } : sources;
  for (;;) {
    const outputs = await compileAll(
      bundled,
      isInParts ? { ...options, minify: false } : options,
      packages,
      assumed,
    ).catch((error: Partial<BuildFailure>) => {
      if (!error.errors) throw error;
      const failures = options.target === "fetch" ? [] : failedPackages(error.errors, folder, packages);
      // One that fails again could not be left out.
      const fresh = failures.filter(([one]) => !failed.has(one));
      if (fresh.length === 0) throw new BuildError(error.errors.map((one) => toDiagnostic(one, "error", folder)));
      const beside = new Map(assumed.beside);
      for (const [one, { text }] of fresh) {
        failed.add(one);
        shipping.ship(one, `cannot be bundled (${text})`);
        beside.set(one, beside.get(one));
      }
      assumed = { ...assumed, beside };
    });
    if (!outputs) continue;
    for (const output of outputs) addImports(output, folder, imports);
    const inputs = [...imports.keys()];

    const beside = options.target !== "fetch" ? shipping.review(outputs) : new Map<string, string>();
    const startsPrograms = options.external.length > 0 || beside.size > 0 || outputs.some((one) => one.startsPrograms);
    const isAsAssumed =
      beside.size === assumed.beside.size && [...beside].every(([one, name]) => assumed.beside.get(one) === name);
    if (!isAsAssumed || startsPrograms !== assumed.startsPrograms) {
      assumed = { startsPrograms, beside };
      continue;
    }

    const [server, ...scripts] = outputs;
    const plan = planAssets(options, outputs.flatMap(referencesOf), [...inputs, ...(sources.files ?? [])]);
    const diagnostics = [...diagnosticsOf(outputs, folder), ...plan.diagnostics, ...untracedPackages(outputs, options)];
    if (diagnostics.some(({ severity }) => severity === "error")) throw new BuildError(diagnostics);
    const assets: SideFile[] = [...plan.assets];
    for (const script of scripts) {
      const { code } = await finish(script, plan.urls, options);
      assets.push({ name: plan.scriptNames.get(script.script as string) as string, text: code });
    }
    const { files, shipped } = copyPackages(beside, shipping, packages, options);
    // A workspace's package may change between two builds.
    const reasons = new Map(
      [...shipping.reasons].filter(([one, reason]) => pathInPackages(one) && !reason.startsWith("is named")),
    );
    return {
      ...(await (isInParts
        ? joinParts(server, plan.urls, sources, { options, packages, assumed })
        : finish(server, plan.urls, options))),
      assets,
      folders: plan.folders,
      packageFiles: files,
      shipped,
      inputs: [...inputs, ...plan.inputs],
      warnings: diagnostics,
      graph: { imports, compilerOptions: sources.compilerOptions },
      hints: { startsPrograms, beside: new Map([...beside].filter(([one]) => pathInPackages(one))), reasons },
    };
  }
}

/** The server, and then each script that it or another script starts. */
async function compileAll(
  sources: Sources,
  options: BuildOptions,
  packages: Packages,
  assumed: Assumptions,
): Promise<[Compiled, ...Compiled[]]> {
  const outputs: [Compiled, ...Compiled[]] = [await compile(sources, options, packages, assumed)];
  for (const output of outputs) {
    for (const { use, source } of referencesOf(output)) {
      if (use !== "run" || outputs.some(({ script }) => script === source)) continue;
      outputs.push(await compile({ ...sources, modules: {} }, options, packages, assumed, source));
    }
  }
  return outputs;
}

function addImports({ metafile, modules }: Compiled, folder: string, imports: ModuleGraph["imports"]): void {
  const add = (file: string, specifiers: string[]): void =>
    void imports.set(file, new Set([...(imports.get(file) ?? []), ...specifiers]));
  for (const [name, input] of Object.entries(metafile.inputs).filter(([name]) => isOnDisk(name))) {
    const written = input.imports.map(({ path, original = path }) => original);
    add(
      fileOfModule(folder, name),
      written.filter((specifier) => !/^(node:|<)/.test(specifier)),
    );
  }
  for (const { file, read } of modules) add(file, read?.resolvedPaths ?? []);
}

/** A reference in code that nothing uses has left no trace in the bundle. */
function referencesOf({ modules, code }: Compiled): FileReference[] {
  return modules.flatMap(({ read }) => read?.references ?? []).filter(({ placeholder }) => code.includes(placeholder));
}

/** Node may well run what esbuild cannot read. But an import that does not resolve fails there too. */
function failedPackages(errors: Message[], folder: string, packages: Packages): [string, Message][] {
  return errors.flatMap((error): [string, Message][] => {
    const file = error.location?.file;
    const owner = file && isOnDisk(file) ? packages.of(resolve(folder, file)) : undefined;
    const isBroken = /^Could not resolve "[^.]/.test(error.text) || error.detail instanceof Error;
    return owner && !isBroken ? [[owner, error]] : [];
  });
}

/** Those of the user's own code, each once. */
function diagnosticsOf(outputs: Compiled[], folder: string): Diagnostic[] {
  const all = outputs.flatMap(({ warnings, modules }) => [
    ...warnings
      .map((message) => toDiagnostic(message, "warning", folder))
      .filter(({ place }) => place && !pathInPackages(place.file)),
    ...modules.flatMap(({ isUsed, read }) => (isUsed && read?.diagnostics) || []),
  ]);
  return [...new Map(all.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
}
