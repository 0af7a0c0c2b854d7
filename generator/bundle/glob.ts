import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { withSlashes } from "../project/packages.ts";

/** The file itself, or every file under the folder, down to `depth` levels. `above` holds the folders on the way here. */
export function filesAt(path: string, depth = Number.POSITIVE_INFINITY, above: string[] = []): string[] {
  if (!existsSync(path)) return [];
  const stats = statSync(path);
  if (stats.isFile()) return [path];
  const real = realpathSync(path);
  // A link to a folder above would lead round and round.
  if (!stats.isDirectory() || depth === 0 || above.includes(real)) return [];
  return readdirSync(path)
    .filter((name) => name !== "node_modules" && name !== ".git")
    .sort()
    .flatMap((name) => filesAt(join(path, name), depth - 1, [...above, real]));
}

const WILDCARDS: Record<string, string> = {
  "**/": "(?:(?!\\.)[^/]+/)*",
  "**": "(?:(?!\\.)[^/]+/)*(?!\\.)[^/]+",
  "*": "(?!(?<![^/])\\.)[^/]*",
  "?": "[^/]",
};

/** The files that an absolute pattern names, with `*`, `**`, `?` and `{a,b}`. As in a shell, `*` skips dot files. */
export function glob(pattern: string): string[] {
  // The part that exists is taken as it is: a project's folder may have braces in its name.
  let base = pattern;
  while (!existsSync(base)) base = dirname(base);
  if (base === pattern) return filesAt(base);

  const rest = withSlashes(relative(base, pattern));
  const matcher = new RegExp(`^${toRegExp(rest)}$`);
  const depth = rest.includes("**") ? undefined : rest.split("/").length;
  return filesAt(base, depth).filter((file) => matcher.test(withSlashes(relative(base, file))));
}

function toRegExp(pattern: string): string {
  return pattern.replace(/\*\*\/?|\{([^{}]*)\}|[^\w/]/g, (token, choices?: string) =>
    choices === undefined ? (WILDCARDS[token] ?? `\\${token}`) : `(?:${choices.split(",").map(toRegExp).join("|")})`,
  );
}
