// The operations of a large server, as merged functions.

import { mergeFunctions } from "../merging/index.ts";
import { type Declaration, type GeneratedModule, literal, type Scope } from "../values/module.ts";
import type { Imports } from "./imports.ts";
import { lazily } from "./wiring.ts";

/** Of all generated code. V8 scans less than this in about the time that it takes to make merged functions. */
const SHORTEST_MERGED = 200_000;

export interface MergedOperations {
  /** An expression for the runtime's `MergedFunctions`. */
  scope: Scope;
  /** The members of the runtime's `Handlers["operations"]`, which have that as `merged`. */
  operations: string;
}

/** If the server is large, takes the scopes of its operations out of `module`, with what only they use. */
export function mergeOperations(
  module: GeneratedModule,
  byKind: Record<string, { key: string; scope: Scope }[]>,
  imports: Imports,
): MergedOperations | undefined {
  const scopes = new Set(Object.values(byKind).flatMap((some) => some.map(({ scope }) => scope)));
  const declarations = new Map<string, Declaration>(module.written());
  const length = [...scopes, ...declarations.values()].reduce((sum, { code }) => sum + code.length, 0);
  if (length < SHORTEST_MERGED) return undefined;

  const roots = [...scopes].map(({ code, uses }) => {
    const name = module.freshName("merged", "operation");
    declarations.set(name, { code: `function ${name}() {\nreturn {\n${code}\n};\n}`, uses });
    return name;
  });
  const { groups, chunks, kept } = mergeFunctions(declarations, roots, module.usedApartFrom(scopes));
  // Compressed, they would make the first call wait for zlib, which takes as long as scanning them or longer.
  const readers = chunks.map((chunk) => lazily(literal(chunk)));
  const parts = [groups, readers].map((items) => `[\n${items.join(",\n")}\n]`);
  const scope = { code: `new ${imports.runtime("MergedFunctions")}(${parts.join(", ")})`, uses: kept };
  module.replace(scopes, scope);

  let first = 0;
  const operations = Object.entries(byKind).map(([kind, some]) => {
    const keys = lazily(literal(literal(some.map(({ key }) => key))));
    const member = `${kind}: merged.operations(${keys}, ${first})`;
    first += some.length;
    return member;
  });
  return { scope, operations: operations.join(",\n") };
}
