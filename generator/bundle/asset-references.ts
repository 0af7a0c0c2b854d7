import { existsSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { ts } from "ts-morph";
import type { Place } from "../model.ts";
import { pathInPackages, withSlashes } from "../project/packages.ts";
import { placeAt } from "../project/place.ts";
import { type Edit, importMetaKey, lastName, type ParsedModule } from "./syntax.ts";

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

/** A path as it stands beside the server, where nothing may lie above the server's folder. */
export function nameBesideServer(folder: string, source: string): string {
  return withSlashes(relative(folder, source)).replace(/^(\.\.\/)+/, "");
}

/** Finds the files that a module names, and points each expression at the place that its file is copied to. */
export function findAssetReferences(file: string, parsed: ParsedModule): (AssetReference & Edit)[] {
  return parsed.nodes.filter(ts.isNewExpression).flatMap(({ expression, arguments: [node, base] = [] }) => {
    const namesFile = node && ts.isStringLiteralLike(node) && importMetaKey(base) === "url";
    if (!namesFile || lastName(expression) !== "URL") return [];
    const written = node.text;
    if (/^\s*[\\/]|:|%(?![0-9a-f]{2})|%2f/i.test(written)) return [];
    const target = new URL(written, pathToFileURL(file));
    const source = fileURLToPath(target).replace(/[\\/]$/, "");
    // "." and ".." ask where the code is; they name no data.
    if (`${file}${sep}`.startsWith(`${source}${sep}`)) return [];

    // Each package gets a folder, since its user could do nothing about a clash.
    const inPackage = pathInPackages(file) && pathInPackages(source);
    const name = inPackage ? `packages/${inPackage}` : nameBesideServer(dirname(file), source);
    const ending = (target.pathname.endsWith("/") ? "/" : "") + target.search + target.hash;
    const url = existsSync(source) ? `./${name.replace(/[%?#"]/g, encodeURIComponent)}${ending}` : written;
    const place = placeAt(file, parsed.file.text, node.getStart(), node.getWidth());
    return { source, name, url, place, node, text: JSON.stringify(url) };
  });
}
