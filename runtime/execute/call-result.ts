// A result as middleware sees it, and the way back. Most middleware only passes a result on, which needs no parsing.

import type { CallKind, CallResult } from "../api/hooks.ts";
import type { Outcome } from "../values/contract.ts";
import { serializeAny } from "../values/index.ts";
import { asText } from "../values/outcome.ts";

export function resultOf(outcome: Outcome, kind: CallKind): CallResult {
  const isUsual = kind === "tool" && outcome.isBare && !outcome.meta && !outcome.isError;
  return isUsual ? new LazyToolResult(outcome) : parse(outcome);
}

export function outcomeOf(result: CallResult): Outcome {
  return untouchedOutcome(result) ?? serialize(result);
}

/** What `resultOf` was given, if nothing can have changed the result since. */
export function untouchedOutcome(result: unknown): Outcome | undefined {
  return LazyToolResult.untouched(result);
}

/** Parsed when a member is first read or set. They are its own keys, so it can be spread, cloned and written as JSON. */
class LazyToolResult {
  static readonly #CONTENT = LazyToolResult.#member("content");
  static readonly #STRUCTURED = LazyToolResult.#member("structuredContent");

  [key: string]: unknown;
  readonly #outcome: Outcome;
  readonly #isStructured: boolean;
  #parsed: CallResult | undefined;

  constructor(outcome: Outcome) {
    this.#outcome = outcome;
    this.#isStructured = (outcome.encoded ?? outcome).structured !== undefined;
    Object.defineProperty(this, "content", LazyToolResult.#CONTENT);
    if (this.#isStructured) Object.defineProperty(this, "structuredContent", LazyToolResult.#STRUCTURED);
  }

  static untouched(result: unknown): Outcome | undefined {
    if (typeof result !== "object" || result === null || !(#outcome in result) || result.#parsed) return undefined;
    const isUntouched =
      Object.keys(result).length === (result.#isStructured ? 2 : 1) &&
      result.#still("content", LazyToolResult.#CONTENT) &&
      (!result.#isStructured || result.#still("structuredContent", LazyToolResult.#STRUCTURED));
    return isUntouched ? result.#outcome : undefined;
  }

  /** A key that was deleted and set again, or defined anew, has bypassed its setter. */
  #still(key: string, member: PropertyDescriptor): boolean {
    return Object.getOwnPropertyDescriptor(this, key)?.get === member.get;
  }

  static #member(key: string): PropertyDescriptor & ThisType<LazyToolResult> {
    return {
      enumerable: true,
      configurable: true,
      get() {
        return this.#members()[key];
      },
      set(value) {
        this.#members()[key] = value;
      },
    };
  }

  /** Or `console.log` would show only that the members have getters. */
  [Symbol.for("nodejs.util.inspect.custom")](): CallResult {
    return { ...this };
  }

  #members(): CallResult {
    this.#parsed ??= parse(this.#outcome);
    return this.#parsed;
  }
}

function parse(outcome: Outcome): CallResult {
  const { members, structured, meta, isError } = asText(outcome);
  const result: CallResult = JSON.parse(`{${members}}`);
  if (structured !== undefined) result.structuredContent = JSON.parse(structured);
  if (meta) result._meta = JSON.parse(`{${meta}}`);
  if (isError) result.isError = true;
  return result;
}

function serialize({ structuredContent, _meta, isError, ...rest }: CallResult): Outcome {
  return {
    members: serializeAny(rest).slice(1, -1),
    structured: structuredContent === undefined || isError ? undefined : serializeAny(structuredContent),
    meta: _meta ? serializeAny({ ..._meta }).slice(1, -1) : undefined,
    isError: Boolean(isError),
  };
}
