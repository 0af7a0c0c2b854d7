import { NameMap } from "./name-map.ts";
import { Operation } from "./operation.ts";
import type { Handlers, Makers, OperationKind } from "./program.ts";

/** The operations of one kind, by key. */
export class Catalogue {
  private readonly kind: OperationKind;
  private readonly makers: Makers;
  private readonly made = new NameMap<Operation>();

  constructor(handlers: Handlers, kind: OperationKind) {
    this.kind = kind;
    this.makers = handlers.operations[kind];
  }

  find(key: string): Operation | undefined {
    return this.made.get(key) ?? this.make(key);
  }

  private make(key: string): Operation | undefined {
    const spec = this.makers.get(key)?.();
    if (spec === undefined) return undefined;
    const operation = new Operation(this.kind, key, spec);
    this.made.add(key, operation);
    return operation;
  }
}
