import { Fault, invalidRequest, PARSE_ERROR } from "./faults.ts";
import { MAX_NESTING } from "./limits.ts";
import { mayBeTooDeep, outlineOf } from "./outline.ts";

/** A message that was not parsed, and the answer to it. */
export class Unreadable {
  readonly fault: Fault;
  readonly id: unknown;

  constructor(fault: Fault, id?: unknown) {
    this.fault = fault;
    this.id = id;
  }
}

const BYTE_ORDER_MARK = 0xfeff;

/** Returns the message's JSON, or an `Unreadable`. */
export function parseMessage(text: string): unknown {
  if (mayBeTooDeep(text)) {
    const { deepest, id } = outlineOf(text);
    if (deepest > MAX_NESTING) {
      return new Unreadable(invalidRequest(`The message is too deep: the nesting limit is ${MAX_NESTING}.`), id);
    }
  }
  try {
    return JSON.parse(text.charCodeAt(0) === BYTE_ORDER_MARK ? text.slice(1) : text);
  } catch {
    return new Unreadable(new Fault(PARSE_ERROR, "Parse error: the message is not JSON.", 400));
  }
}
