import { ts } from "ts-morph";
import type { Project } from "../project/project.ts";
import { isErrorType } from "./flags.ts";
import { basesOf, isReference, referredSymbol } from "./written.ts";

/**
 * Finds names that do not resolve. The type alone does not show them:
 * `Omit<Missing, "id">` is an open record, and `interface A extends Missing {}` is an empty object.
 */
export class UnresolvedNames {
  readonly #project: Project;
  readonly #bySymbol = new Map<ts.Symbol, ts.Node | undefined>();

  constructor(project: Project) {
    this.#project = project;
  }

  inNode(node: ts.Node): ts.Node | undefined {
    // Members are checked when they are reached, since Pick or Omit may leave them out.
    if (ts.isTypeLiteralNode(node) || ts.isFunctionTypeNode(node)) return undefined;
    const { checker } = this.#project;
    const inner = ts.forEachChild(node, (child) => this.inNode(child));
    if (inner) return inner;
    if (isReference(node)) {
      const symbol = referredSymbol(this.#project, node);
      const missing = symbol !== undefined && !symbol.declarations?.length;
      return missing
        ? node
        : (this.inSymbol(symbol) ?? (isErrorType(checker.getTypeAtLocation(node)) ? node : undefined));
    }
    const isLookup = ts.isTypeQueryNode(node) || ts.isIndexedAccessTypeNode(node);
    return isLookup && isErrorType(checker.getTypeFromTypeNode(node)) ? node : undefined;
  }

  /** In what an alias stands for, or in what an interface or class extends. */
  inSymbol(symbol: ts.Symbol | undefined): ts.Node | undefined {
    if (!symbol || this.#bySymbol.has(symbol)) return symbol && this.#bySymbol.get(symbol);
    this.#bySymbol.set(symbol, undefined);
    const declarations = symbol.declarations ?? [];
    if (declarations.some((declaration) => this.#project.isPlatform(declaration))) return undefined;
    const alias = declarations.find(ts.isTypeAliasDeclaration);
    // A library's generic machinery may name optional packages in branches that are never taken.
    if (alias?.typeParameters && !this.#project.isUsers(alias)) return undefined;
    for (const node of alias ? [alias.type] : basesOf(symbol)) {
      const found = this.inNode(node);
      this.#bySymbol.set(symbol, found);
      if (found) return found;
    }
    return undefined;
  }
}
