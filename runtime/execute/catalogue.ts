import type { CallKind } from "../api/hooks.ts";
import type { Operation, OperationSpec } from "./operation.ts";
import type { Handlers } from "./program.ts";

/** The operations of one kind, by key. */
export class Catalogue {
  private readonly kind: CallKind;
  private readonly makers: Map<string, () => OperationSpec>;
  private readonly made = new Map<string, Operation>();

  constructor(handlers: Handlers, kind: CallKind) {
    this.kind = kind;
    this.makers = new Map(handlers.operations[kind]);
  }

  find(key: string): Operation | undefined {
    return this.made.get(key) ?? this.make(key);
  }

  private make(key: string): Operation | undefined {
    const spec = this.makers.get(key)?.();
    if (spec === undefined) return undefined;
    // One layout for every operation keeps the call path monomorphic.
    const operation: Operation = {
      kind: this.kind,
      key,
      name: spec.name ?? key,
      accept: spec.accept,
      execute: spec.execute,
      concurrency: spec.concurrency ?? "io",
      timeoutMs: spec.timeoutMs,
      scopes: spec.scopes,
      requires: spec.requires,
      mirrored: spec.mirrored,
      task: spec.task,
      defersTask: spec.defersTask,
      isRepeatable: spec.isRepeatable,
      isGenerator: spec.isGenerator,
      description: spec.description,
      template: spec.template,
    };
    this.made.set(key, operation);
    return operation;
  }
}
