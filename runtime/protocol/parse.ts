import type { JsonRecord } from "../execute/call.ts";
import { isOrdinary, MANY_DIGITS, parseExactly, withLongIntegersQuoted } from "../values/json-text.ts";
import { invalidRequest, PARSE_ERROR, RpcError } from "./errors.ts";
import { isRecord } from "./json.ts";
import { MAX_NESTING } from "./limits.ts";

/** A message that was not parsed, and the answer to it. */
export class Unreadable {
  readonly rpcError: RpcError;
  readonly id: unknown;

  constructor(rpcError: RpcError, id?: unknown) {
    this.rpcError = rpcError;
    this.id = id;
  }
}

const BYTE_ORDER_MARK = 0xfeff;

/** Parsing takes some 60 bytes for each level that is open, so a text with more brackets has its depth measured first. */
const MOST_UNMEASURED_BRACKETS = 250_000;
const FEW_BRACKETS = 10;

/** Returns the message's JSON, or an `Unreadable`. */
export function parseMessage(text: string): unknown {
  const json = text.charCodeAt(0) === BYTE_ORDER_MARK ? text.slice(1) : text;
  // The text of a short message, or of a large record, shows sooner than its value that it is ordinary.
  const isShallow = json.length <= MAX_NESTING * 2 || !hasMoreBrackets(json, FEW_BRACKETS);
  const refusal = !isShallow && hasMoreBrackets(json, MOST_UNMEASURED_BRACKETS) && refusalOfDepth(json);
  if (refusal) return refusal;
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch {
    return (
      refusalOfDepth(json) ?? new Unreadable(new RpcError(PARSE_ERROR, "Parse error: the message is not JSON.", 400))
    );
  }
  if ((!isShallow || MANY_DIGITS.test(json)) && !isOrdinary(parsed, MAX_NESTING)) {
    return refusalOfDepth(json) ?? withExactIntegers(json, parsed);
  }
  return Array.isArray(parsed) ? parsed.map(withArguments) : withArguments(parsed);
}

function refusalOfDepth(text: string): Unreadable | undefined {
  const scanned = hasMoreBrackets(text, MAX_NESTING) ? scanMessage(text) : undefined;
  if (scanned === undefined || scanned.deepest <= MAX_NESTING) return undefined;
  return new Unreadable(invalidRequest(`The message is too deep: the nesting limit is ${MAX_NESTING}.`), scanned.id);
}

function withExactIntegers(json: string, parsed: unknown): unknown {
  const quoted = withLongIntegersQuoted(json);
  const exact = quoted === undefined ? parsed : JSON.parse(quoted);
  const prepare = (message: unknown, rounded: unknown): unknown => {
    if (!isRecord(message)) return rounded;
    // An id that is too long is refused, since a reply with an id of another type would never be found.
    if ("id" in message) message.id = (rounded as JsonRecord).id;
    return withArguments(message);
  };
  return Array.isArray(parsed) ? parsed.map((each, index) => prepare(exact[index], each)) : prepare(exact, parsed);
}

function withArguments(message: unknown): unknown {
  const params = (message as { params?: JsonRecord } | null)?.params;
  if (typeof params?.arguments === "string") params.arguments = parseArguments(params.arguments);
  return message;
}

/** Models write arguments as JSON text, or as no text if there are none, and some hosts pass that on as it is. */
function parseArguments(text: string): unknown {
  if (text === "") return {};
  // The message and its `params` are two levels.
  if (scanMessage(text).deepest + 2 > MAX_NESTING) return text;
  try {
    const parsed = parseExactly(text);
    return isRecord(parsed) ? parsed : text;
  } catch {
    return text;
  }
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** `[` and `]` differ from `{` and `}` in this bit alone. */
const BRACE_BIT = 0x20;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const MAX_KEPT_LENGTH = 1024;
const ID_MEMBER = /[{,]\s*"id"\s*:\s*(-?\d+|"(?:[^"\\]|\\.)*")\s*[,}]/;

/** Reads JSON text piece by piece without parsing it, so that a message past a limit costs little and still gets its id back. */
export class MessageScanner {
  deepest = 0;
  private outermost = "";
  private depth = 0;
  private isInString = false;
  private isEscaped = false;

  read(text: string): void {
    let { depth, isInString, isEscaped } = this;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (isEscaped) isEscaped = false;
      else if (unit === QUOTE) isInString = !isInString;
      else if (isInString) isEscaped = unit === BACKSLASH;
      else if ((unit | BRACE_BIT) === OPEN_BRACE) this.deepest = Math.max(this.deepest, ++depth);
      else if ((unit | BRACE_BIT) === CLOSE_BRACE && --depth === 1) continue;
      if (depth <= 1 && this.outermost.length < MAX_KEPT_LENGTH) this.outermost += text[index];
    }
    this.depth = depth;
    this.isInString = isInString;
    this.isEscaped = isEscaped;
  }

  /** The message's id, if it has been read. */
  get id(): unknown {
    try {
      return JSON.parse(ID_MEMBER.exec(this.outermost)?.[1] ?? "");
    } catch {
      return undefined;
    }
  }
}

export function scanMessage(text: string): MessageScanner {
  const scanner = new MessageScanner();
  scanner.read(text);
  return scanner;
}

/** Whether it may open more than so many objects and arrays, and close them. Brackets in strings count too. */
function hasMoreBrackets(text: string, most: number): boolean {
  if (text.length <= most * 2) return false;
  let count = 0;
  for (let at = text.indexOf("{"); at >= 0; at = text.indexOf("{", at + 1)) if (++count > most) return true;
  for (let at = text.indexOf("["); at >= 0; at = text.indexOf("[", at + 1)) if (++count > most) return true;
  return false;
}
