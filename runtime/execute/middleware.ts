import type { Context } from "../api/context.ts";
import type { CallKind, CallResult, Call as PublicCall } from "../api/hooks.ts";
import { BrokenValue } from "../values/contract.ts";
import { outcomeOf, resultOf, untouchedOutcome } from "./call-result.ts";
import { toHttpRequest } from "./http-request.ts";
import type { Call, Execute } from "./operation.ts";
import type { Handlers } from "./program.ts";

/** The member that a result of each kind cannot do without. */
const MAIN_MEMBER: Record<CallKind, string> = {
  tool: "content",
  resource: "contents",
  prompt: "messages",
  completion: "completion",
  list: "resources",
};

/** Wraps `execute` in the middleware, the first outermost. */
export function withMiddleware({ middleware, createContext }: Handlers, execute: Execute): Execute {
  return async (call) => {
    const view = new CallView(call);
    const context = createContext?.(call) as Context;
    const runFrom = async (index: number): Promise<CallResult> => {
      // A call that was cancelled or timed out while middleware waited must not begin.
      if (call.isOver !== false) call.signal.throwIfAborted();
      const layer = middleware[index];
      if (layer === undefined) return resultOf(await execute(call), call.operation.kind);
      let inner: Promise<CallResult> | undefined;
      const returned = await layer(
        view,
        () => {
          inner = runFrom(index + 1);
          // The rejection is seen below, even if the middleware drops the promise.
          inner.catch(ignore);
          return inner;
        },
        context,
      );
      return checked(returned ?? (await inner), call.operation.kind);
    };
    return outcomeOf(await runFrom(0));
  };
}

const ignore = (): void => {};

class CallView implements PublicCall {
  /** A key of each instance, so that `{ ...call }` has it. A signal is slow to make, and little middleware reads it. */
  static readonly #SIGNAL: PropertyDescriptor = {
    enumerable: true,
    get(this: CallView) {
      return this.#call.signal;
    },
  };

  readonly kind: CallKind;
  readonly name: string;
  readonly uri: string | undefined;
  readonly arguments: PublicCall["arguments"];
  readonly principal: PublicCall["principal"];
  readonly meta: PublicCall["meta"];
  readonly locals: PublicCall["locals"];
  declare readonly signal: AbortSignal;
  readonly #call: Call;
  #request: PublicCall["request"];

  constructor(call: Call) {
    this.#call = call;
    this.kind = call.operation.kind;
    this.name = call.operation.name;
    this.uri = call.uri;
    this.arguments = call.arguments;
    this.principal = call.principal;
    this.meta = call.meta;
    this.locals = call.locals;
    Object.defineProperty(this, "signal", CallView.#SIGNAL);
  }

  /** Inherited, so that middleware which logs its call does not log the request's credentials. */
  get request(): PublicCall["request"] {
    this.#request ??= this.#call.http && toHttpRequest(this.#call.http);
    return this.#request;
  }
}

function checked(result: unknown, kind: CallKind): CallResult {
  if (kind === "tool" && untouchedOutcome(result)) return result as CallResult;
  const member = MAIN_MEMBER[kind];
  const main = (result as CallResult | undefined)?.[member];
  if (main && typeof main === "object" && Array.isArray(main) === (kind !== "completion")) return result as CallResult;
  throw new BrokenValue(`middleware must call next(), throw, or return a result with "${member}"`);
}
