// One view's file, as a document and as all that the build must know of it.

import { statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, extname, relative } from "node:path";
import type { BuildFailure, Message } from "esbuild";
import { ts } from "ts-morph";
import { fileOfModule, isOnDisk, toDiagnostic } from "../bundle/messages.ts";
import { missingModule } from "../diagnostics/catalogue/build.ts";
import {
  embeddedFont,
  needsOwnCompiler,
  notForBrowsers,
  toolCodeInView,
  VIEW_FIXES,
  viewTooLarge,
} from "../diagnostics/catalogue/views.ts";
import { BuildError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Place } from "../model.ts";
import { packageName, pathInPackages, readText } from "../project/packages.ts";
import { type Address, findAddresses } from "./addresses.ts";
import { type Bundled, type BundleSettings, bundleView, FONT_ENDINGS, PART_SUFFIX } from "./bundle.ts";
import { calledNames } from "./called-names.ts";
import type { HeldFile } from "./leaks.ts";
import { Page } from "./page.ts";
import { unavailableIn } from "./unavailable.ts";

/** With JSON's escapes, it must still fit the message that a client takes. */
const MAX_MEGABYTES = 8;

export interface CompiledView {
  /** The manifest goes between these. */
  halves: [string, string];
  /** What the user's own code passes to `view.call`. */
  calledNames: Set<string>;
  addresses: Address[];
  held: HeldFile[];
  /** What else was read: configurations, and files of types. */
  otherFiles: string[];
  warnings: Diagnostic[];
}

/** Throws a `BuildError`. `tagPlace` is for faults of the view as a whole. */
export async function compileView(
  file: string,
  tagPlace: Place | undefined,
  settings: BundleSettings,
): Promise<CompiledView> {
  const { folder } = settings;
  const { page, bundled } = await bundlePage(file, settings).catch((error: Partial<BuildFailure>) => {
    if (!error.errors) throw error;
    throw new BuildError(
      error.errors.map((message) => ({ place: tagPlace, ...viewDiagnostic(message, "error", folder) })),
    );
  });
  const { script, styles, metafile, configurations } = bundled;
  const pathOf = (input: string): string => fileOfModule(folder, input);
  const isOwn = (path: string): boolean => !pathInPackages(relative(folder, path));
  const inputs = Object.entries(metafile.inputs).filter(([name]) => isOnDisk(name));

  const held: HeldFile[] = [{ file, place: () => tagPlace }];
  const addresses = [...page.addresses];
  for (const [embedded, place] of page.embedded) {
    if (settings.filesWithTools.has(embedded)) throw BuildError.of(toolCodeInView(basename(embedded)), place);
    held.push({ file: embedded, place: () => place });
  }
  for (const [name, { imports }] of inputs) {
    const importer = pathOf(name);
    for (const { path, original = path, external } of imports) {
      const place = (): Place => placeOfText(importer, original);
      if (!external && isOnDisk(path)) held.push({ file: pathOf(path), importer, specifier: original, place });
      else if (external && /^(https?:)?\/\//.test(path)) addresses.push({ url: path, use: "loads", place: place() });
    }
  }

  const scripts = [
    ...[...new Set(held.map((each) => each.file))]
      .filter((path) => isOwn(path) && /\.[cm]?[jt]sx?$/.test(path) && !page.embedded.has(path))
      .map((path) => ({ file: path, text: readText(path) })),
    ...page.parts.flatMap(({ loader, text }) => (loader === "ts" ? { file, text } : [])),
    ...page.classicScripts,
  ].map(({ file: name, text }) => ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true));

  const resolveImport = (importer: string, specifier: string): string | undefined =>
    held.find((each) => each.importer === importer && each.specifier === specifier)?.file;

  const halves = page.finish(script, styles);
  const megabytes = Buffer.byteLength(halves.join("")) / 1e6;
  if (megabytes > MAX_MEGABYTES) {
    const sizeOf = (path: string): number => statSync(path).size;
    const largest = held.map((each) => each.file).reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a));
    throw BuildError.of(viewTooLarge(megabytes.toFixed(1), MAX_MEGABYTES, basename(largest)), tagPlace);
  }
  const font = held.find((each) => FONT_ENDINGS.includes(extname(each.file)));
  const called = calledNames({ file, scripts, resolveImport, filesWithTools: settings.filesWithTools });
  return {
    halves,
    calledNames: called.names,
    addresses: [...addresses, ...scripts.flatMap(findAddresses)],
    held,
    otherFiles: [...configurations, ...called.files],
    warnings: [
      ...bundled.warnings
        .map((message) => viewDiagnostic(message, "warning", folder))
        .filter(({ place }) => place && isOwn(place.file)),
      ...scripts.flatMap(unavailableIn),
      ...(font ? [{ ...embeddedFont(basename(font.file)), severity: "warning" as const, place: font.place() }] : []),
    ],
  };
}

async function bundlePage(file: string, settings: BundleSettings): Promise<{ page: Page; bundled: Bundled }> {
  const page = new Page(file);
  return { page, bundled: await bundleView(page, settings) };
}

function viewDiagnostic(message: Message, severity: Diagnostic["severity"], folder: string): Diagnostic {
  const location = message.location && { ...message.location, file: message.location.file.replace(PART_SUFFIX, "") };
  const diagnostic = toDiagnostic({ ...message, location }, severity, folder);
  const specifier = /^Could not resolve "(.*)"$/.exec(message.text)?.[1] ?? "";
  if (isBuiltin(specifier)) return { ...diagnostic, ...notForBrowsers(specifier) };
  const ending = /^No loader is configured for "(.*?)"/.exec(message.text)?.[1];
  if (ending) return { ...diagnostic, ...needsOwnCompiler(`a ${ending} file`) };
  // In a style sheet, a bare name is a path.
  if (specifier && /\.(css|html?)$/i.test(location?.file ?? "") && extname(specifier))
    return { ...diagnostic, ...missingModule(specifier) };
  if (!diagnostic.fix.includes("--external")) return diagnostic;
  return { ...diagnostic, fix: specifier ? VIEW_FIXES.install(packageName(specifier)) : VIEW_FIXES.change };
}

/** esbuild's metafile has the text of an import, and not its place. */
function placeOfText(file: string, wanted: string): Place {
  const lines = readText(file).split(/\r\n?|\n/);
  const text = wanted.replace(/^\.\//, "");
  // An import of types alone is not the one that brought the file in.
  const at = lines.findIndex((line) => line.includes(text) && !/^\s*((import|export) type\b|\/\/)/.test(line));
  return { file, line: Math.max(at, 0) + 1, column: (lines[at]?.indexOf(text) ?? 0) + 1, length: text.length };
}
