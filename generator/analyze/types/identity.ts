import { ts } from "ts-morph";
import type { Project } from "../project/project.ts";
import { type Bindings, isReference, referredSymbol, type Written } from "./written.ts";

/** Short keys that are equal where two types, or two ways to write one, must give the same shape. */
export class Identities {
  readonly #project: Project;
  readonly #numbers = new Map<unknown, number>();
  readonly #ofWritten = new WeakMap<Written, number>();

  constructor(project: Project) {
    this.#project = project;
  }

  of(thing: unknown): number {
    const number = this.#numbers.get(thing) ?? this.#numbers.size;
    this.#numbers.set(thing, number);
    return number;
  }

  /** `Page<Int>` and `Page<number>` are one type to the checker, but not here. */
  ofWritten(written: Written): number {
    const number = this.#ofWritten.get(written) ?? this.#compute(written);
    this.#ofWritten.set(written, number);
    return number;
  }

  ofBindings(bindings: Bindings): string {
    return [...bindings.values()].map((written) => this.ofWritten(written)).join();
  }

  #compute({ node, bindings }: Written): number {
    const list = (nodes: readonly ts.TypeNode[] = []): string =>
      nodes.map((each) => this.ofWritten({ node: each, bindings })).join();
    if (isReference(node)) {
      const symbol = referredSymbol(this.#project, node);
      const bound = symbol && bindings.get(symbol);
      return bound ? this.ofWritten(bound) : this.of(`${this.of(symbol)}<${list(node.typeArguments)}>`);
    }
    if (ts.isArrayTypeNode(node)) return this.of(`${list([node.elementType])}[]`);
    if (ts.isUnionTypeNode(node)) return this.of(`(${list(node.types)})`);
    if (ts.isLiteralTypeNode(node)) return this.of(`=${node.getText()}`);
    if (ts.isToken(node)) return this.of(`keyword ${node.kind}`);
    return this.of(`${this.of(node)}{${this.ofBindings(bindings)}}`);
  }
}
