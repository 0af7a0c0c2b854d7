import { ts } from "ts-morph";
import type { Project } from "../project/project.ts";
import { isReference, referredSymbol } from "../types/written.ts";
import type { Signature } from "./signature.ts";

const LIBRARIES = /\/node_modules\/(zod|valibot|arktype|yup|superstruct|@sinclair\/typebox|typebox)\//;

/** The schema library whose `infer` gave a parameter, or a part of one, its type. */
export function schemaLibraryOf(project: Project, { parameters }: Signature): string | undefined {
  const seen = new Set<ts.Symbol>();
  const pending: ts.Node[] = parameters.flatMap(({ declaration }) => declaration?.type ?? []);
  for (let node = pending.pop(); node; node = pending.pop()) {
    ts.forEachChild(node, (child) => void pending.push(child));
    const symbol = isReference(node) ? referredSymbol(project, node) : undefined;
    if (!symbol || seen.has(symbol)) continue;
    seen.add(symbol);
    for (const declaration of symbol.declarations ?? []) {
      const library = LIBRARIES.exec(declaration.getSourceFile().fileName)?.[1];
      if (library) return library;
      if (project.isUsers(declaration) && usesLibrary(project)) pending.push(declaration);
    }
  }
  return undefined;
}

const users = new WeakMap<Project, boolean>();

/** Spares the many projects without such a library a walk of their types for each tool. */
function usesLibrary(project: Project): boolean {
  const uses = users.get(project) ?? project.program.getSourceFiles().some(({ fileName }) => LIBRARIES.test(fileName));
  users.set(project, uses);
  return uses;
}
