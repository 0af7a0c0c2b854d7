// HTTP clients drop a tool whose `x-mcp-header` breaks a rule of the protocol, so the build refuses it.
import { badHeader } from "../../diagnostics/catalogue/tags.ts";
import type { ObjectShape, Shape } from "../../model.ts";
import type { TypeReader } from "../types/reader.ts";
import { childrenOf } from "../types/shapes.ts";
import type { TypeTable } from "../types/table.ts";

/** The input with every object on the way to a header written in place, since a header may not lie behind a `$ref`. */
export function withCheckedHeaders({ project, table, headers }: TypeReader, input: ObjectShape): ObjectShape {
  if (headers.size === 0) return input;
  const taken = new Set<string>();
  const refuse = (header: string, reason: string): void => {
    const at = headers.get(header);
    if (at) project.report(badHeader(header, reason), at);
  };

  const visit = (object: ObjectShape, enclosing: string[]): ObjectShape => {
    const properties = object.properties.map((property) => {
      const { header, shape } = property;
      if (header !== undefined) {
        if (taken.has(header.toLowerCase())) refuse(header, "is used twice in one tool; header names ignore case");
        else if (!isMirrorable(table, shape)) refuse(header, "is not on a string, a boolean or an integer");
        taken.add(header.toLowerCase());
        return { ...property, shape: table.resolve(shape) };
      }
      const inner = firstHeaderIn(table, shape);
      if (inner === undefined) return property;
      const resolved = table.resolve(shape);
      const name = shape.kind === "ref" ? [shape.name] : [];
      if (resolved.kind === "object" && !name.some((each) => enclosing.includes(each))) {
        return { ...property, shape: visit(resolved, [...enclosing, ...name]) };
      }
      refuse(inner, "lies in a list, a union or a recursive type");
      return property;
    });
    for (const { value } of object.indexes) {
      const inner = firstHeaderIn(table, value);
      if (inner !== undefined) refuse(inner, "lies in a record");
    }
    return { ...object, properties };
  };
  return visit(input, []);
}

function isMirrorable(table: TypeTable, shape: Shape): boolean {
  const types = table.alternatives(shape).map((each) => {
    if (each.kind === "literal") return Number.isSafeInteger(each.value) ? "integer" : typeof each.value;
    if (each.kind === "raw") return each.schema.type;
    return each.kind === "number" && each.integer ? "integer" : each.kind;
  });
  const isOneSchema = types.length === 1 || table.alternatives(shape).every(({ kind }) => kind === "literal");
  return isOneSchema && ["string", "boolean", "integer"].some((allowed) => types.every((type) => type === allowed));
}

function firstHeaderIn(table: TypeTable, start: Shape): string | undefined {
  const seen = new Set<string>();
  const pending = [start];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.kind === "ref" && seen.has(next.name)) continue;
    if (next.kind === "ref") seen.add(next.name);
    const shape = table.resolve(next);
    const header = shape.kind === "object" ? shape.properties.find((each) => each.header)?.header : undefined;
    if (header !== undefined) return header;
    pending.push(...childrenOf(shape));
  }
  return undefined;
}
