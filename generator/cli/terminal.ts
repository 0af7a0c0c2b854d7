// Results go to stdout and everything else to stderr, in colour only for a person at a terminal.

import { isAbsolute, relative } from "node:path";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { formatDiagnostics } from "../diagnostics/format.ts";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };

function hasColour(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

export function paint(style: keyof typeof STYLES, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return hasColour(stream) ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function note(text: string): void {
  process.stderr.write(`${text}\n`);
}

const MOST_ALIKE = 3;

/** A generated module can earn hundreds of warnings about hosts, which would bury the others. */
export function noteWarnings(warnings: Diagnostic[]): void {
  const codes = new Set(warnings.map(({ code }) => code).filter((code) => code.startsWith("NB6")));
  const surplus = [...codes].map((code) => warnings.filter((warning) => warning.code === code).slice(MOST_ALIKE));
  const hidden = new Set(surplus.flat());
  noteDiagnostics(warnings.filter((warning) => !hidden.has(warning)));
  const counts = surplus.flatMap(({ length, 0: first }) => (first ? `${length} more of ${first.code}` : []));
  if (counts.length > 0) note(`\nNot shown: ${counts.join(", ")}. nbmcp check lists them all.`);
}

export function noteDiagnostics(diagnostics: Diagnostic[]): void {
  if (diagnostics.length === 0) return;
  note(formatDiagnostics(diagnostics, { cwd: process.cwd(), colour: hasColour(process.stderr) }).trimEnd());
}

/** Short for a path under the working folder, and whole for any other. */
export function shownPath(path: string): string {
  const short = relative(process.cwd(), path);
  return short.startsWith("..") || isAbsolute(short) ? path : short || ".";
}

export function counted(count: number, noun: string): string {
  // The first use of a locale takes 10 ms.
  return `${count < 1000 ? count : count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** One word of a command line that the user may paste into a shell. */
export function shellWord(word: string): string {
  if (/^[\w@:./=+-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}
