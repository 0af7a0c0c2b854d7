// One run of esbuild, for the server or for the script of a worker.

import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import * as esbuild from "esbuild";
import type { BuildOptions } from "../options.ts";
import { projectFolder } from "../project/packages.ts";
import { builtins, platformBuiltins } from "./builtins.ts";
import { externals } from "./externals.ts";
import { fileOfModule, isOnDisk } from "./messages.ts";
import { moduleSpans } from "./output/modules.ts";
import { WRAPPER_DEFINES } from "./output/wrapper.ts";
import { OWN_NAMESPACE, ownCode } from "./own-code.ts";
import type { Packages } from "./packages/installed.ts";
import { type LeftOut, nameIn, packageImports } from "./packages/plugin.ts";
import { OWN_URL } from "./source/file-references.ts";
import type { ReadModule } from "./source/read-module.ts";
import { tinypool } from "./tinypool.ts";
import { type Findings, type UserSources, userCode } from "./user-code.ts";

export interface Sources extends UserSources {
  /** The generated modules by name. "entry.js" is the entry. One with the path of a runtime file stands in for it. */
  modules: Record<string, string>;
  /** What the user's tsconfig says of how code is compiled. */
  compilerOptions?: esbuild.TsconfigRaw["compilerOptions"];
  /** What the analysis read. Files of types are among them, which never reach the bundler. */
  files?: string[];
}

/** What is known only once the code has been read, and must be given to esbuild before. */
export interface Assumptions {
  startsPrograms: boolean;
  /** The packages to keep out of the bundle, each with its name beside the server if that is settled. */
  beside: Map<string, string | undefined>;
}

/** A module of the user's, or of a package that the user's code leads to. */
export interface BundledModule {
  file: string;
  /** Whether any of it is left after tree shaking. */
  isUsed: boolean;
  /** What is left of it. */
  output: string;
  /** Those from other packages. */
  imports: { folder?: string; name?: string; isLeftOut: boolean }[];
  read?: ReadModule;
}

export interface Compiled {
  /** The module that it starts with, unless it is the server. */
  script?: string;
  code: string;
  map: string;
  metafile: esbuild.Metafile;
  warnings: esbuild.Message[];
  /** Nearest to the entry first. */
  modules: BundledModule[];
  startsPrograms: boolean;
}

/** Rejects with esbuild's own failure. */
export async function compile(
  sources: Sources,
  options: BuildOptions,
  packages: Packages,
  assumed: Assumptions,
  script?: string,
): Promise<Compiled> {
  const entry = realpathSync(options.entry);
  const folder = dirname(entry);
  const onNode = options.target !== "fetch";
  const findings: Findings = { startsPrograms: false, modules: new Map() };
  const leftOut: LeftOut[] = [];
  const { outputFiles, metafile, warnings } = await esbuild.build({
    entryPoints: [script ?? "nbmcp:generated/entry.js"],
    // An alias, since a file that a plugin resolves loses its tsconfig and its package's "type".
    alias: { "nbmcp:user": entry },
    absWorkingDir: folder,
    // Nothing is written here. It makes the map's paths count from the project, wherever the server goes.
    outfile: join(projectFolder(entry), "server.js"),
    tsconfigRaw: sources.compilerOptions && { compilerOptions: sources.compilerOptions },
    bundle: true,
    format: "esm",
    ...(onNode
      ? { platform: "node", target: "node20.16" }
      : { platform: "browser", target: "es2022", conditions: ["worker", "module"] }),
    define: {
      ...(onNode && WRAPPER_DEFINES),
      [OWN_URL]: `${onNode ? WRAPPER_DEFINES["import.meta"] : "import.meta"}.url`,
      NBMCP_STARTS_PROGRAMS: String(assumed.startsPrograms),
    },
    keepNames: true,
    charset: "utf8",
    sourcemap: "external",
    sourcesContent: false,
    metafile: true,
    write: false,
    allowOverwrite: true,
    logLevel: "silent",
    plugins: [
      externals(options),
      onNode ? builtins() : platformBuiltins(),
      tinypool(),
      ownCode(sources.modules, folder, options.minify),
      packageImports(packages, assumed.beside, leftOut, options),
      userCode(sources, packages, script, findings, options),
    ],
  });
  const [map = "", code = ""] = outputFiles.map(({ text }) => text);

  const outputs = outputsOf(code, metafile);
  const sizes = Object.assign({}, ...Object.values(metafile.outputs).map(({ inputs }) => inputs));
  const modules = usersModules(metafile, script !== undefined).map((input): BundledModule => {
    const file = fileOfModule(folder, input);
    const bundled = (metafile.inputs[input]?.imports ?? [])
      .filter(({ path, external }) => !external && isOnDisk(path))
      .map(({ path, original = "" }) => ({
        folder: packages.of(fileOfModule(folder, path)),
        name: nameIn(original),
        isLeftOut: false,
      }))
      .filter((imported) => imported.folder !== packages.of(file));
    const others = leftOut.filter(({ importer }) => importer === file).map((one) => ({ ...one, isLeftOut: true }));
    // Plugins are called in no fixed order, and the output must not depend on that.
    const imports = [...bundled, ...others].sort((a, b) => `${a.name}`.localeCompare(`${b.name}`, "en"));
    // A module that only re-exports has no bytes of its own.
    const isUsed = sizes[input]?.bytesInOutput > 0 || others.length > 0;
    return { file, isUsed, output: outputs.get(input) ?? "", imports, read: findings.modules.get(file) };
  });
  return { script, code, map, metafile, warnings, modules, startsPrograms: findings.startsPrograms };
}

/** The code of each module. */
function outputsOf(code: string, metafile: esbuild.Metafile): Map<string, string> {
  const outputs = new Map<string, string>();
  for (const { name, start, end } of moduleSpans(code, metafile))
    outputs.set(name, (outputs.get(name) ?? "") + code.slice(start, end));
  return outputs;
}

/** The packages that only the runtime imports are left out: they are used in ways that are known to bundle. */
function usersModules({ inputs, outputs }: esbuild.Metafile, isScript: boolean): string[] {
  const starts = isScript
    ? Object.values(outputs).flatMap(({ entryPoint }) => entryPoint ?? [])
    : Object.keys(inputs).filter((name) => name.startsWith(`${OWN_NAMESPACE}:generated/`));
  const reached = new Set(starts);
  for (const name of reached) {
    for (const { path, external } of inputs[name]?.imports ?? []) {
      if (!external && !path.startsWith(`${OWN_NAMESPACE}:`)) reached.add(path);
    }
  }
  return [...reached].filter(isOnDisk);
}
