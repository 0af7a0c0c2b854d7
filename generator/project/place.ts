import type { Place } from "../model.ts";

export function placeAt(file: string, source: string, offset: number, length: number): Place {
  const before = source.slice(0, offset);
  return { file, line: before.split("\n").length, column: offset - before.lastIndexOf("\n"), length };
}
