import { readFileSync } from "node:fs";
import { relative, sep } from "node:path";
import type { Place } from "../model.ts";
import type { Diagnostic } from "./diagnostic.ts";

interface FormatOptions {
  /** Paths are shown relative to this folder. */
  cwd: string;
  colour: boolean;
}

const STYLES = { error: "1;31", warning: "1;33", place: "1", gutter: "2", fix: "36" };
type Paint = (style: keyof typeof STYLES, text: string) => string;

const FRAME_WIDTH = 160;

/** Each diagnostic as its place and cause, a code frame and a fix, with an empty line between two. */
export function formatDiagnostics(diagnostics: Diagnostic[], { cwd, colour }: FormatOptions): string {
  const paint: Paint = (style, text) => (colour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
  const files = new Set(diagnostics.flatMap(({ place }) => place?.file ?? []));
  const sources = new Map([...files].map((file) => [file, readLines(file)]));

  const blocks = diagnostics.map(({ severity, code, message, fix, place }) => {
    const cause = `${paint(severity, `${severity} ${code}`)}: ${printable(message)}`;
    const remedy = `  ${paint("fix", "fix:")} ${printable(fix)}`;
    if (!place) return `${cause}\n${remedy}`;
    const where = `${relative(cwd, place.file).replaceAll(sep, "/")}:${place.line}:${place.column}`;
    const line = sources.get(place.file)?.[place.line - 1];
    const frame = line === undefined ? [] : codeFrame(line, place, severity, paint);
    return [`${paint("place", where)} ${cause}`, ...frame, remedy].join("\n");
  });
  return blocks.join("\n\n");
}

function readLines(file: string): string[] {
  try {
    return new TextDecoder().decode(readFileSync(file)).split(/\r\n|[\n\r\u2028\u2029]/);
  } catch {
    // The file may have gone since the build, and the diagnostic reads well without its frame.
    return [];
  }
}

function codeFrame(line: string, place: Place, severity: Diagnostic["severity"], paint: Paint): string[] {
  const start = place.column > FRAME_WIDTH ? place.column - FRAME_WIDTH / 2 : 0;
  const shown = printable(line.slice(start, start + FRAME_WIDTH));
  const column = place.column - 1 - start;
  // Tabs stay tabs, so that the marks line up at any tab width.
  const indent = shown.slice(0, column).replace(/[^\t]/g, " ");
  const marks = "^".repeat(Math.max(1, Math.min(place.length, shown.length - column)));
  const number = String(place.line);
  return [
    `  ${paint("gutter", `${number} |`)} ${shown}`.trimEnd(),
    `  ${paint("gutter", `${" ".repeat(number.length)} |`)} ${indent}${paint(severity, marks)}`,
  ];
}

/** Source text must not reach the terminal as escape sequences. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, "\ufffd");
}
