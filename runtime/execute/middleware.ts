import type { Context } from "../api/context.ts";
import type { CallKind, CallResult, Call as PublicCall } from "../api/hooks.ts";
import { BrokenValue, type Outcome, type TextOutcome } from "../values/contract.ts";
import { serializeAny } from "../values/index.ts";
import { asText } from "../values/outcome.ts";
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
    const view = viewOf(call);
    const context = createContext?.(call) as Context;
    const runFrom = async (index: number): Promise<CallResult> => {
      // A call that was cancelled or timed out while middleware waited must not begin.
      call.signal.throwIfAborted();
      const layer = middleware[index];
      if (layer === undefined) return resultOf(asText(await execute(call)));
      let inner: Promise<CallResult> | undefined;
      const returned = await layer(
        view,
        () => {
          inner = runFrom(index + 1);
          // The rejection is seen below, even if the middleware drops the promise.
          inner.catch(() => {});
          return inner;
        },
        context,
      );
      return checked(returned ?? (await inner), call.operation.kind);
    };
    return outcomeOf(await runFrom(0));
  };
}

function viewOf(call: Call): PublicCall {
  const { operation, uri, principal, meta, locals, signal } = call;
  const { kind, name } = operation;
  let request: PublicCall["request"];
  const getRequest = (): typeof request => {
    request ??= call.http && toHttpRequest(call.http);
    return request;
  };
  const view = { kind, name, uri, arguments: call.arguments, principal, meta, locals, signal };
  // Not enumerable, so that middleware which logs its call does not log the request's credentials.
  return Object.defineProperty(view, "request", { get: getRequest }) as PublicCall;
}

function checked(result: unknown, kind: CallKind): CallResult {
  const member = MAIN_MEMBER[kind];
  const main = (result as CallResult | undefined)?.[member];
  if (main && typeof main === "object" && Array.isArray(main) === (kind !== "completion")) return result as CallResult;
  throw new BrokenValue(`middleware must call next(), throw, or return a result with "${member}"`);
}

function resultOf({ members, structured, meta, isError }: TextOutcome): CallResult {
  const result: CallResult = JSON.parse(`{${members}}`);
  if (structured !== undefined) result.structuredContent = JSON.parse(structured);
  if (meta) result._meta = JSON.parse(`{${meta}}`);
  if (isError) result.isError = true;
  return result;
}

function outcomeOf({ structuredContent, _meta, isError, ...rest }: CallResult): Outcome {
  return {
    members: serializeAny(rest).slice(1, -1),
    structured: structuredContent === undefined || isError ? undefined : serializeAny(structuredContent),
    meta: _meta ? serializeAny({ ..._meta }).slice(1, -1) : undefined,
    isError: Boolean(isError),
  };
}
