// Decides which files are copied beside the server, and that nothing is lost by it.

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import {
  absentAsset,
  assetClash,
  changedCopy,
  overwritesSource,
  unmatchedAsset,
} from "../diagnostics/catalogue/build.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Place } from "../model.ts";
import type { BuildOptions } from "../options.ts";
import { pathInPackages, withSlashes } from "../project/packages.ts";
import { type AssetReference, nameBesideServer } from "./asset-references.ts";
import { filesAt, glob } from "./glob.ts";

export interface Asset {
  source: string;
  /** The path from the server's folder. */
  name: string;
  place?: Place;
}

export function planAssets(
  options: BuildOptions,
  references: AssetReference[],
  inputs: string[],
): { assets: Asset[]; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const project = dirname(options.entry);
  const outFolder = dirname(options.outfile);
  const shown = (file: string): string => withSlashes(relative(project, file));
  // A wide pattern must not pick up the copies that the last build made.
  const outputs = [options.outfile, `${options.outfile}.map`];
  const isOutput = (file: string): boolean =>
    outputs.includes(file) || (isUnder(file, outFolder) && !isUnder(options.entry, outFolder));

  const wanted: Asset[] = [];
  for (const { source, name, url, place } of references) {
    if (!existsSync(source) && !pathInPackages(place.file)) {
      diagnostics.push({ ...absentAsset(url), severity: "warning", place });
    }
    for (const file of filesAt(source)) {
      wanted.push({ source: file, name: withSlashes(join(name, relative(source, file))), place });
    }
  }
  for (const pattern of options.assets) {
    const files = glob(pattern).filter((file) => !isOutput(file));
    if (files.length === 0) diagnostics.push({ ...unmatchedAsset(shown(pattern)), severity: "error" });
    for (const source of files) wanted.push({ source, name: nameBesideServer(project, source) });
  }

  // Names that differ only in case are one file on macOS and Windows.
  const taken = new Map(outputs.map((file) => [basename(file).toLowerCase(), file]));
  const sources = new Set([...inputs, ...wanted.map(({ source }) => source)].map(realPath));
  // No server has such a name, so `-o admin.ts` is a slip, even if this build does not read that file.
  if (/\.([cm]?tsx?|json)$/.test(options.outfile) && existsSync(options.outfile))
    sources.add(realPath(options.outfile));
  const assets: Asset[] = [];
  for (const asset of wanted) {
    const { source, name, place } = asset;
    const holder = taken.get(name.toLowerCase());
    const destination = realPath(join(outFolder, name));
    if (holder && realPath(holder) !== realPath(source)) {
      diagnostics.push({ ...assetClash(name, shown(holder), shown(source)), severity: "error", place });
    } else if (!holder && destination !== realPath(source)) {
      if (sources.has(destination)) outputs.push(destination);
      else if (holdsNewData(destination, source, options.outfile)) {
        diagnostics.push({ ...changedCopy(shown(destination), shown(source)), severity: "error", place });
      }
      assets.push(asset);
    }
    taken.set(name.toLowerCase(), holder ?? source);
  }
  for (const file of outputs.filter((output) => sources.has(realPath(output)))) {
    diagnostics.push({ ...overwritesSource(shown(file)), severity: "error" });
  }
  return { assets, diagnostics };
}

/** A build writes the server last, so a copy that is newer was written by something else: most likely by that server. */
function holdsNewData(copy: string, source: string, server: string): boolean {
  if (!existsSync(copy)) return false;
  const stats = statSync(copy);
  const builtAt = existsSync(server) ? statSync(server).mtimeMs : 0;
  return stats.isFile() && stats.mtimeMs > builtAt && !readFileSync(copy).equals(readFileSync(source));
}

function isUnder(file: string, folder: string): boolean {
  return file.startsWith(folder + sep);
}

/** The path with its links resolved, as far as it exists. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}
