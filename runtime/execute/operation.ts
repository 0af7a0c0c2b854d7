import type { ClientCapability, ClientInfo, Principal } from "../api/context.ts";
import type { CallKind } from "../api/hooks.ts";
import type { Accept, Outcome } from "../values/contract.ts";
import type { PageNames } from "../values/page-names.ts";
import type { TypeRef } from "../values/result-type.ts";
import type { Caller, JsonRecord } from "./call.ts";
import type { RequestSource } from "./http-request.ts";

/** One run of an operation. What most calls never use is made on first use. */
export interface Call {
  readonly operation: Operation;
  /** Accepted JSON. */
  readonly arguments: JsonRecord;
  /** What a schema library made of the arguments in this thread. */
  parsed?: { value: unknown };
  /** What a schema library made of the arguments on the main thread, if a worker can be sent that as JSON. */
  parsedJson?: unknown;
  /** Of a resource read. */
  readonly uri: string | undefined;
  readonly principal: Principal | undefined;
  /** Undefined off HTTP. */
  readonly http: RequestSource | undefined;
  readonly clientInfo: ClientInfo | undefined;
  readonly meta: JsonRecord;
  readonly locals: JsonRecord;
  readonly signal: AbortSignal;
  readonly caller: Caller;
  readonly maxResultBytes: number;
  /** When the call times out, as `Date.now()` counts. */
  readonly deadline: number;
  /** Sets memory aside for a result that is being collected. False if there is no room. A worker has its own heap. */
  reserve?(bytes: number): boolean;
  /** Set under `--login`. */
  providerToken?: () => Promise<string>;
  /** Whether the function was called. Middleware and a worker's queue come before that. */
  hasBegun: boolean;
  /** Where it is known, this is cheaper to ask than `signal`. */
  readonly isOver?: boolean;
  /** How many chunks a generator has yielded. */
  chunks: number;
  /** Whether the function reports its own progress, which a generator's count would disturb. */
  reportsProgress: boolean;
}

/** Runs a call whose arguments were accepted. Returns a promise only if the user's function did. */
export type Execute = (call: Call) => Outcome | Promise<Outcome>;

/** Has schema libraries validate the arguments, and goes on with `next` if they pass. */
export type ParseArguments = (call: Call, next: Execute) => ReturnType<Execute>;

/** Throws if a request's headers differ from the arguments that they repeat. */
export type CheckMirrored = (input: unknown, request: { header(name: string): string | undefined }) => void;

/** What `@paged` says of a tool. */
export interface Paging extends PageNames {
  /** The most characters of a page. */
  size: number;
  /** Of the structured result, where a schema promises it. */
  type?: TypeRef;
}

/** An operation as it is generated. Defaults are left out. */
export type OperationSpec = Partial<Operation> & Pick<Operation, "accept" | "execute">;

/** A tool, resource, prompt or completer. One layout for all of them keeps the call path monomorphic. */
export class Operation {
  readonly kind: CallKind;
  readonly key: string;
  readonly name: string;
  readonly accept!: Accept;
  readonly parse?: ParseArguments;
  readonly execute!: Execute;
  readonly concurrency: "io" | "cpu" | "process" = "io";
  readonly timeoutMs?: number;
  readonly scopes?: string[];
  readonly requires?: ClientCapability[];
  readonly mirrored?: CheckMirrored;
  readonly task?: "optional" | "required";
  /** The call becomes a task only when its function calls `startTask()`. */
  readonly defersTask?: boolean;
  /** `@idempotent` or `@readOnly`: running it twice does no harm. */
  readonly isRepeatable?: boolean;
  readonly isGenerator?: boolean;
  readonly paging?: Paging;
  /** Of a resource or a prompt. */
  readonly description?: string;
  /** Of a resource: for how long a client may keep a read. */
  readonly cacheMs?: number;
  /** Of a resource: its function can know who is calling. */
  readonly takesContext?: boolean;
  /** Of a prompt that is a string constant. */
  readonly template?: { text: string; variables: string[] };

  constructor(kind: CallKind, key: string, spec: OperationSpec) {
    this.kind = kind;
    this.key = key;
    this.name = key;
    Object.assign(this, spec);
  }
}
