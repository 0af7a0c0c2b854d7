// One run of esbuild, for the scripts and style sheets of a view.

import { readFileSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import * as esbuild from "esbuild";
import { bundlerOptions, readConfiguration } from "../analyze/project/tsconfig.ts";
import { OWN_NAMESPACE, ownCode } from "../bundle/own-code.ts";
import {
  needsOwnCompiler,
  notForBrowsers,
  toolCodeInView,
  unknownImportQuery,
} from "../diagnostics/catalogue/views.ts";
import type { Problem } from "../diagnostics/diagnostic.ts";
import { findPackage, readText } from "../project/packages.ts";
import { MEDIA_TYPES } from "./media-types.ts";
import { isFile, type Page, PLAIN_STRINGS } from "./page.ts";

export const FONT_ENDINGS = [".woff2", ".woff", ".ttf", ".otf", ".eot"];

/** Cameras write their endings in capitals. */
const DATA_URL_ENDINGS = [...Object.keys(MEDIA_TYPES), ...FONT_ENDINGS].flatMap((one) => [one, one.toUpperCase()]);

const TAILWIND = /^[ \t]*@(?:tailwind\s|import\s+["']tailwindcss["'])/m;

/** What follows a page's path in the name of one of its parts. */
export const PART_SUFFIX = /\?part=(\d+)$/;

export interface BundleSettings {
  /** Paths in messages and in the metafile count from here. */
  folder: string;
  minify: boolean;
  filesWithTools: Set<string>;
  /** The code that stands for runtime/view/features.ts. */
  features: string;
}

export interface Bundled {
  script: string;
  styles: string;
  metafile: esbuild.Metafile;
  warnings: esbuild.Message[];
  /** The tsconfig files that were read. */
  configurations: string[];
}

/** Rejects with esbuild's own failure. */
export async function bundleView(page: Page, settings: BundleSettings): Promise<Bundled> {
  const { folder, minify, features } = settings;
  const configuration = readConfiguration(page.file, undefined);
  const given = configuration.path ? bundlerOptions(configuration) : undefined;
  const imports = page.parts.map((_, index) => `import "nbmcp:part/${index}";`).join("");
  const { outputFiles, metafile, warnings } = await esbuild.build({
    ...(page.isHtml ? { stdin: { contents: imports } } : { entryPoints: [page.file] }),
    absWorkingDir: folder,
    outfile: join(folder, "view.js"),
    tsconfigRaw: {
      compilerOptions: {
        ...given,
        jsx: given?.jsx === "react" ? "react" : "react-jsx",
        jsxImportSource: given?.jsxImportSource ?? jsxLibrary(page.file),
        // An import that is used only for its types must bring no code.
        verbatimModuleSyntax: false,
      },
    },
    bundle: true,
    format: "esm",
    platform: "browser",
    target: "es2022",
    supported: PLAIN_STRINGS,
    external: page.mappedImports,
    loader: Object.fromEntries(DATA_URL_ENDINGS.map((ending) => [ending, "dataurl"])),
    define: { "process.env.NODE_ENV": '"production"' },
    minify,
    charset: "utf8",
    metafile: true,
    write: false,
    allowOverwrite: true,
    logLevel: "silent",
    logOverride: { "direct-eval": "silent" },
    plugins: [
      pageParts(page),
      serverGuard(settings),
      rootPaths(page),
      importedFiles(),
      viewModule(),
      ownCode({ "features.js": features }, folder, false),
    ],
  });
  const output = (ending: string): string => outputFiles.find(({ path }) => path.endsWith(ending))?.text.trim() ?? "";
  return { script: output(".js"), styles: output(".css"), metafile, warnings, configurations: configuration.files };
}

function jsxLibrary(entry: string): string {
  const has = (name: string): boolean => findPackage(dirname(entry), name) !== undefined;
  return has("preact") && (!has("react") || /from\s*["']preact\b/.test(readText(entry))) ? "preact" : "react";
}

function pageParts({ file, parts }: Page): esbuild.Plugin {
  return {
    name: "page-parts",
    setup(build) {
      build.onResolve({ filter: /^nbmcp:part\// }, ({ path }) => ({ path: file, suffix: `?part=${basename(path)}` }));
      build.onLoad({ filter: /\.[hH][tT][mM][lL]?$/ }, ({ suffix }) => {
        const part = parts[Number(PART_SUFFIX.exec(suffix)?.[1])];
        return part && { contents: part.text, loader: part.loader };
      });
    },
  };
}

/** A script or a style sheet names "/logo.svg" as its page does. */
function rootPaths(page: Page): esbuild.Plugin {
  return {
    name: "root-paths",
    setup(build) {
      build.onResolve({ filter: /^\/[^/]/ }, ({ path, kind, importer, resolveDir }) => {
        const file = page.fileAt(path);
        const suffix = /[?#].*/.exec(path)?.[0] ?? "";
        return isFile(file) ? build.resolve(file + suffix, { kind, importer, resolveDir }) : undefined;
      });
    },
  };
}

function importedFiles(): esbuild.Plugin {
  return {
    name: "imported-files",
    setup(build) {
      // esbuild's own URL for an SVG keeps its quotes, which would end an attribute that a script writes it into.
      build.onResolve({ filter: /\.svg$/ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
        if (kind === "url-token" || pluginData) return undefined;
        const found = await build.resolve(path, { kind, importer, resolveDir, pluginData: true });
        return found.errors.length > 0 || found.external ? undefined : { path: found.path, suffix: "?url" };
      });
      build.onLoad({ filter: /^/, namespace: "file" }, ({ path, suffix }) => {
        if (suffix === "?raw") return { contents: readText(path), loader: "text" };
        // esbuild would ignore these queries of Vite's, and the import would give something else.
        if (/^\?(inline|url|(shared)?worker)\b/.test(suffix) && !DATA_URL_ENDINGS.includes(extname(path)))
          return refusal(unknownImportQuery(suffix));
        if (path.endsWith(".css") && TAILWIND.test(readText(path)))
          return refusal(needsOwnCompiler(`the Tailwind in "${basename(path)}"`));
        if (suffix !== "?url" || !path.endsWith(".svg")) return undefined;
        return { contents: `data:image/svg+xml;base64,${readFileSync(path, "base64")}`, loader: "text" };
      });
    },
  };
}

function viewModule(): esbuild.Plugin {
  return {
    name: "view-module",
    setup(build) {
      const namespace = OWN_NAMESPACE;
      build.onResolve({ filter: /^nbmcp\/view$/ }, () => ({ path: "runtime/view/index.ts", namespace }));
      build.onResolve({ filter: /^\.\/features\.ts$/, namespace }, () => ({
        path: "generated/features.js",
        namespace,
      }));
    },
  };
}

/** esbuild gives such an error the place of the import. */
function refusal(problem: Problem): { errors: esbuild.PartialMessage[] } {
  return { errors: [{ text: problem.message, detail: problem }] };
}

function serverGuard({ filesWithTools }: BundleSettings): esbuild.Plugin {
  return {
    name: "server-guard",
    setup(build) {
      build.onResolve({ filter: /^nbmcp(\/(openapi|test|build))?$/ }, ({ path }) => refusal(notForBrowsers(path)));
      build.onLoad({ filter: /^/, namespace: "file" }, ({ path }) =>
        filesWithTools.has(path) ? refusal(toolCodeInView(basename(path))) : undefined,
      );
    },
  };
}
