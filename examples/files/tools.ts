// FILES_ROOT=~/notes node dist/server.js

import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { type Context, ToolError } from "nbmcp";
import { Folder, readLines, walk } from "./folder.ts";

interface Entry {
  name: string;
  kind: "file" | "folder";
  /** For a file. */
  bytes?: number;
}

interface Match {
  path: string;
  line: number;
  /** The line, or the part of a long one around the match. */
  text: string;
}

const MAX_ENTRIES = 1000;
const MAX_CHARACTERS = 100_000;

let folder: Folder;

/** @onStart */
export async function start(environment: {
  /**
   * The folder to serve. It has no default, since a host may start a server anywhere.
   * @minLength 1
   */
  FILES_ROOT: string;
}): Promise<void> {
  folder = new Folder(await realpath(environment.FILES_ROOT));
}

/**
 * List the files and folders in a folder. `more` says that the list was cut short.
 * @tool
 * @readOnly
 * @param path The folder to list
 */
export async function list_files(path = "."): Promise<{ entries: Entry[]; more: boolean }> {
  const real = await folder.locate(path);
  if (!(await stat(real)).isDirectory()) throw new ToolError(`"${path}" is not a folder.`);
  const names = (await readdir(real)).sort();
  const entries: Entry[] = [];
  for (const name of names.slice(0, MAX_ENTRIES)) {
    const target = await folder.find(join(real, name));
    const stats = target === undefined ? undefined : await stat(target);
    if (stats?.isFile()) entries.push({ name, kind: "file", bytes: stats.size });
    if (stats?.isDirectory()) entries.push({ name, kind: "folder" });
  }
  return { entries, more: names.length > MAX_ENTRIES };
}

/**
 * Read a text file, or some of its lines.
 * @tool
 * @readOnly
 */
export async function read_file({
  path,
  from = 1,
  lines = 2000,
}: {
  /** The file to read */
  path: string;
  /**
   * The first line to read
   * @integer
   * @minimum 1
   */
  from?: number;
  /**
   * How many lines to read
   * @integer
   * @minimum 1
   */
  lines?: number;
}): Promise<string> {
  const all = await readLines(await folder.locate(path));
  if (from > Math.max(all.length, 1)) throw new ToolError(`"${path}" ends at line ${all.length}.`);
  const last = from - 1 + lines;
  const text = all.slice(from - 1, last).join("\n");
  if (text.length > MAX_CHARACTERS) {
    return `${text.slice(0, MAX_CHARACTERS)}\n[Cut at ${MAX_CHARACTERS} characters. Ask for fewer lines.]`;
  }
  return last < all.length ? `${text}\n[${all.length} lines in all. The next is ${last + 1}.]` : text;
}

/**
 * Find the lines that contain a text, in any letter case. Skips links, binary and huge files, .git and node_modules.
 * `more` says that there are matches beyond the limit.
 * @tool
 * @readOnly
 */
export async function search_files(
  {
    text,
    path = ".",
    limit = 50,
  }: {
    /**
     * What to look for, as plain text
     * @minLength 1
     */
    text: string;
    /** The folder or file to search */
    path?: string;
    /**
     * The most matches to return
     * @integer
     * @minimum 1
     * @maximum 500
     */
    limit?: number;
  },
  context: Context,
): Promise<{ matches: Match[]; more: boolean }> {
  const wanted = text.toLowerCase();
  const matches: Match[] = [];
  for await (const file of walk(await folder.locate(path))) {
    context.signal.throwIfAborted();
    for (const [index, line] of (await readLines(file).catch(() => [])).entries()) {
      const column = line.toLowerCase().indexOf(wanted);
      if (column < 0) continue;
      if (matches.length === limit) return { matches, more: true };
      const excerpt = line.slice(Math.max(0, column - 120), column + 240);
      matches.push({ path: folder.nameOf(file), line: index + 1, text: excerpt });
    }
  }
  return { matches, more: false };
}
