// Reads the user's modules and their packages, noting what the rest of the build must know of them.

import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";
import { type AssetReference, findAssetReferences } from "./asset-references.ts";
import { plainRequires } from "./created-requires.ts";
import { scriptGuards } from "./script-guards.ts";
import { applyEdits, parseModule } from "./syntax.ts";

/** What the user's code does that costs the server something, and so is provided for only when it occurs. */
export interface Needs {
  /** The runtime then keeps children that inherit stdio off the protocol stream. */
  startsPrograms: boolean;
  /** Classes and functions then keep their `name` through minifying. */
  readsNames: boolean;
}

export interface Findings extends Needs {
  references: AssetReference[];
}

const READS_NAME =
  /\b(?:constructor|new\.target|[A-Z][A-Z\d_]*[a-z]\w*|fn|func|ctor|cls|klass|handler|callback)\??\.name\b/;

export function userCode(rewrittenSources: Map<string, string>, findings: Findings): Plugin {
  return {
    name: "user-code",
    setup(build) {
      build.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: "file" }, async ({ path }) => {
        const source = rewrittenSources.get(path) ?? (await readFile(path, "utf8"));
        findings.startsPrograms ||= source.includes("child_process");
        findings.readsNames ||= READS_NAME.test(source);
        if (!/import\.meta|__filename/.test(source)) return { contents: source, loader: "default" };
        const parsed = parseModule(path, source);
        const references = findAssetReferences(path, parsed);
        findings.references.push(...references);
        const edits = [...references, ...plainRequires(parsed), ...scriptGuards(parsed)];
        return { contents: applyEdits(parsed.file, edits), loader: "default" };
      });
    },
  };
}
