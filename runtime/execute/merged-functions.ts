// The generated functions of a large server, each made when it is first needed. See generator/emit/merging.

import type { OperationSpec } from "./operation.ts";
import type { Makers } from "./program.ts";

export const TEMPLATES_IN_GROUP = 32;
export const ROWS_IN_CHUNK = 64;

/** Returns one of its templates as a function, closed over these constants. */
type TemplateGroup = (template: number, ...constants: unknown[]) => unknown;

/** A number, or a function as its template and its constants. Among those, a number stands for the row of that index. */
type Row = number | [template: number, ...constants: unknown[]];

/** Each chunk returns the JSON text of some rows. */
export class MergedFunctions {
  private readonly groups: TemplateGroup[];
  private readonly chunks: (() => string)[];
  private readonly parsed = new Map<number, Row[]>();
  private readonly made = new Map<number, unknown>();

  constructor(groups: TemplateGroup[], chunks: (() => string)[]) {
    this.groups = groups;
    this.chunks = chunks;
  }

  /** `readKeys` gives the JSON text of a list, whose operations have the rows from `first` on. */
  operations(readKeys: () => string, first: number): Makers {
    let keys: string[] | undefined;
    return {
      get: (key) => {
        keys ??= JSON.parse(readKeys()) as string[];
        const at = keys.indexOf(key);
        return at < 0 ? undefined : (this.valueAt(first + at) as () => OperationSpec);
      },
    };
  }

  private valueAt(index: number): unknown {
    if (!this.made.has(index)) this.made.set(index, this.make(this.rowAt(index)));
    return this.made.get(index);
  }

  private rowAt(index: number): Row {
    const chunk = Math.floor(index / ROWS_IN_CHUNK);
    const rows: Row[] = this.parsed.get(chunk) ?? JSON.parse((this.chunks[chunk] as () => string)());
    this.parsed.set(chunk, rows);
    return rows[index % ROWS_IN_CHUNK] as Row;
  }

  private make(row: Row): unknown {
    if (typeof row === "number") return row;
    const [template, ...constants] = row;
    const read = (json: unknown): unknown => {
      if (typeof json === "number") return this.valueAt(json);
      if (typeof json !== "object" || json === null) return json;
      if (Array.isArray(json)) return json.map(read);
      return Object.fromEntries(Object.entries(json).map(([key, item]) => [key, read(item)]));
    };
    const group = this.groups[Math.floor(template / TEMPLATES_IN_GROUP)] as TemplateGroup;
    // As a literal in code is, an object is made each time that it is reached. So types may refer to each other.
    return group(template, ...constants.map((json) => (typeof json === "object" ? () => read(json) : read(json))));
  }
}
