import { existsSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Place } from "../model.ts";
import { pathInPackages, withSlashes } from "../project/packages.ts";
import { placeAt } from "../project/place.ts";

/** One `new URL("./x", import.meta.url)`. */
export interface AssetReference {
  /** The file or folder that it names. */
  source: string;
  /** Where that goes, from the server's folder. */
  name: string;
  /** The URL's text in the bundle. */
  url: string;
  place: Place;
}

const REFERENCE = /(\bnew\s+URL\(\s*)(["'`])((?:(?!\2|\$\{)[^\n\\:])+)\2(?=\s*,\s*import\.meta\.url\s*,?\s*\))/g;

/** A path as it stands beside the server, where nothing may lie above the server's folder. */
export function nameBesideServer(folder: string, source: string): string {
  return withSlashes(relative(folder, source)).replace(/^(\.\.\/)+/, "");
}

/** Finds the files that a module names, and points each expression at the place that its file is copied to. */
export function findAssetReferences(file: string, text: string): { contents: string; references: AssetReference[] } {
  const references: AssetReference[] = [];
  const contents = text.replace(REFERENCE, (whole, opening: string, _quote, written: string, offset: number) => {
    if (written.startsWith("/") || /%(?![0-9a-f]{2})|%2f/i.test(written)) return whole;
    const source = fileURLToPath(new URL(written, pathToFileURL(file))).replace(/[\\/]$/, "");
    // "." and ".." ask where the code is; they name no data.
    if (`${file}${sep}`.startsWith(`${source}${sep}`)) return whole;

    // Each package gets a folder, since its user could do nothing about a clash.
    const inPackage = pathInPackages(file) && pathInPackages(source);
    const name = inPackage ? `packages/${inPackage}` : nameBesideServer(dirname(file), source);
    const moved = `./${name.replace(/[%?#]/g, encodeURIComponent)}${written.endsWith("/") ? "/" : ""}`;
    const url = existsSync(source) ? moved : written;
    references.push({ source, name, url, place: placeAt(file, text, offset + opening.length, written.length + 2) });
    return url === written ? whole : opening + JSON.stringify(url);
  });
  return { contents, references };
}
