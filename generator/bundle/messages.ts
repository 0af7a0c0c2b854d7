// esbuild's messages, as our diagnostics.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Location, Message } from "esbuild";
import { bundlerMessage, defect, missingModule, missingPackage } from "../diagnostics/catalogue/build.ts";
import type { Diagnostic, Problem } from "../diagnostics/diagnostic.ts";
import { asBuildError } from "../diagnostics/unexpected.ts";
import type { Place } from "../model.ts";
import { packageName } from "../project/packages.ts";

export function toDiagnostic(message: Message, severity: Diagnostic["severity"], folder: string): Diagnostic {
  const { location } = message;
  const problem = toProblem(message);
  if (message.detail instanceof Error)
    return { ...(asBuildError(message.detail).diagnostics[0] as Diagnostic), severity };
  if (!location) return { ...problem, severity };
  if (isOnDisk(location.file)) return { ...problem, severity, place: toPlace(location, folder) };
  // The code is ours: generated, or of the runtime.
  return { ...defect(`${message.text} (in ${location.file}:${location.line})`), severity };
}

/** Whether esbuild's name for a module is a path, and not in a namespace. */
export function isOnDisk(name: string): boolean {
  return !/^(\(disabled\)|\w{2,}):|^</.test(name);
}

/** esbuild's name for a module keeps the query or fragment of its import, as in "notes.txt?raw", and its attributes. */
export function fileOfModule(folder: string, name: string): string {
  const whole = resolve(folder, name);
  const bare = resolve(folder, name.replace(/[?#][^/]*$| with \{.*\}$/, ""));
  return bare === whole || existsSync(whole) ? whole : bare;
}

function toProblem({ text, detail, notes }: Message): Problem {
  if (typeof detail?.fix === "string") return detail;
  const specifier = /^Could not resolve "(.*)"$/.exec(text)?.[1];
  if (specifier === undefined) return bundlerMessage(text, notes.find((note) => !note.location)?.text);
  return /^@?\w/.test(specifier) ? missingPackage(specifier, packageName(specifier)) : missingModule(specifier);
}

function toPlace({ file, line, column, length, lineText }: Location, folder: string): Place {
  // esbuild counts bytes.
  const characters = (bytes: number): number => Buffer.from(lineText).subarray(0, bytes).toString().length;
  const start = characters(column);
  return { file: resolve(folder, file), line, column: start + 1, length: characters(column + length) - start };
}
