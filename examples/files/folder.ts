import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { ToolError } from "nbmcp";

const MAX_FILE_BYTES = 4 * 1024 * 1024;
const UNSEARCHED = new Set([".git", "node_modules"]);

/** One folder, with no way out of it. */
export class Folder {
  readonly #root: string;

  /** @param root A real path. */
  constructor(root: string) {
    this.#root = root;
  }

  /** The real path, if it exists and lies inside once every link is followed. */
  async find(path: string): Promise<string | undefined> {
    const written = resolve(this.#root, path);
    const real = this.#holds(written) ? await realpath(written).catch(() => undefined) : undefined;
    return real !== undefined && this.#holds(real) ? real : undefined;
  }

  /** What is outside gets the same error as what is missing, so that a caller learns nothing of it. */
  async locate(path: string): Promise<string> {
    const real = await this.find(path);
    if (real === undefined) throw new ToolError(`There is no "${path}" in the served folder.`);
    return real;
  }

  /** The path that a caller would give for this real path. */
  nameOf(real: string): string {
    return relative(this.#root, real).split(sep).join("/");
  }

  #holds(path: string): boolean {
    const inner = relative(this.#root, path);
    return inner.split(sep)[0] !== ".." && !isAbsolute(inner);
  }
}

/** The lines of a text file. */
export async function readLines(real: string): Promise<string[]> {
  const stats = await stat(real);
  if (!stats.isFile()) throw new ToolError("That is not a file.");
  if (stats.size > MAX_FILE_BYTES)
    throw new ToolError(`That file has ${stats.size} bytes; the limit is ${MAX_FILE_BYTES}.`);
  const bytes = await readFile(real);
  if (bytes.includes(0)) throw new ToolError("That file is not UTF-8 text.");
  const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** The file, or every file under the folder. No link is followed, so the walk neither leaves nor loops. */
export async function* walk(real: string): AsyncGenerator<string> {
  if ((await stat(real)).isFile()) return yield real;
  const entries = await readdir(real, { withFileTypes: true }).catch(() => []);
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.isFile()) yield join(real, entry.name);
    if (entry.isDirectory() && !UNSEARCHED.has(entry.name)) yield* walk(join(real, entry.name));
  }
}
