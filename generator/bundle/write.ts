import { copyFile, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { unwritable } from "../diagnostics/catalogue/build.ts";
import { BuildError } from "../diagnostics/diagnostic.ts";
import type { Bundle } from "./index.ts";

export interface Output {
  file: string;
  /** Writes the new content to another path, which then takes the place of `file`. */
  write(path: string): Promise<void>;
}

export function writeBundle({ code, map, assets }: Bundle, outfile: string): Promise<void> {
  return replaceFiles([
    ...assets.map(({ source, name }) => ({
      file: join(dirname(outfile), name),
      write: (path: string) => copyFile(source, path),
    })),
    { file: `${outfile}.map`, write: (path) => writeFile(path, map) },
    { file: outfile, write: (path) => writeFile(path, code, { mode: code.startsWith("#!") ? 0o755 : 0o644 }) },
  ]);
}

/** Writes everything before it replaces anything, so that a full disk leaves the old files whole. */
export async function replaceFiles(outputs: Output[]): Promise<void> {
  const suffix = crypto.randomUUID().slice(0, 8);
  const staged = (file: string): string => join(dirname(file), `.${basename(file)}.${suffix}`);
  let current = "";
  try {
    for (const { file, write } of outputs) {
      current = file;
      await mkdir(dirname(file), { recursive: true });
      await write(staged(file));
    }
    for (const { file } of outputs) {
      current = file;
      await rename(staged(file), file);
    }
  } catch (error) {
    await Promise.allSettled(outputs.map(({ file }) => rm(staged(file))));
    // The rest of Node's message names the staged file, which is gone.
    const cause = (error as Error).message.replace(/, \w+ '.*/s, "");
    throw BuildError.of(unwritable(current, cause));
  }
}
