import { notText } from "../../diagnostics/catalogue/types.ts";
import type { Shape } from "../../model.ts";
import type { TypeReader } from "../types/reader.ts";
import { itemsOf } from "./content.ts";
import type { Input } from "./input.ts";

const SCALARS = new Set<Shape["kind"]>([
  "string",
  "number",
  "boolean",
  "literal",
  "bigint",
  "date",
  "url",
  "bytes",
  "null",
  "undefined",
  "unknown",
  "never",
]);

/** Refuses the arguments that cannot be read from a piece of a URI: anything but scalars, and lists of them where allowed. */
export function checkScalars(
  { project, table }: TypeReader,
  input: Input,
  source: string,
  mayBeList: (name: string) => boolean,
): void {
  const isScalar = (shape: Shape): boolean =>
    SCALARS.has(shape.kind) || (shape.kind === "raw" && table.alternatives(shape.declared).every(isScalar));
  for (const { name, shape } of input.shape.properties) {
    const values = table.alternatives(shape).flatMap((each) => {
      if (!mayBeList(name)) return [each];
      return each.kind === "set" ? table.alternatives(each.items) : (itemsOf(table, each) ?? [each]);
    });
    if (!values.every(isScalar)) project.report(notText(name, source), input.placeOf(name), name);
  }
}
