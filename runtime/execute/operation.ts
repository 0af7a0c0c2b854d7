import type { ClientCapability } from "../api/context.ts";
import type { CallKind } from "../api/hooks.ts";
import type { Accept, Outcome } from "../values/contract.ts";
import type { Call } from "./call.ts";

/** Runs a call whose arguments were accepted. Returns a promise only if the user's function did. */
export type Execute = (call: Call) => Outcome | Promise<Outcome>;

/** Throws if a request's headers differ from the arguments that they repeat. */
export type CheckMirrored = (input: unknown, request: { header(name: string): string | undefined }) => void;

/** A tool, resource, prompt or completer, as generated. Defaults are left out. */
export interface OperationSpec {
  accept: Accept;
  execute: Execute;
  /** Where it differs from the key. */
  name?: string;
  concurrency?: "io" | "cpu" | "process";
  timeoutMs?: number;
  scopes?: string[];
  requires?: ClientCapability[];
  mirrored?: CheckMirrored;
  task?: "optional" | "required";
  /** The call becomes a task only when its function calls `startTask()`. */
  defersTask?: boolean;
  /** `@idempotent` or `@readOnly`: running it twice does no harm. */
  isRepeatable?: boolean;
  isGenerator?: boolean;
  /** Of a resource or a prompt. */
  description?: string;
  /** Of a prompt that is a string constant. */
  template?: { text: string; variables: string[] };
}

export interface Operation extends OperationSpec {
  kind: CallKind;
  key: string;
  name: string;
  concurrency: "io" | "cpu" | "process";
}
