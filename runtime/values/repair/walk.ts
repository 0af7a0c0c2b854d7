// After a validator has refused a value: one walk that repairs unambiguous slips and explains the rest.

import { Refusal } from "../contract.ts";
import { keepsItsDigits, parseExactly } from "../json-text.ts";
import { remembering } from "../memory.ts";
import { DEEPEST, formatPath, type Key, shorten } from "../path.ts";

export type Check = (json: unknown) => boolean;

/** Rules are made on first use, so a server that refuses nothing never pays for them. */
export type RuleRef = () => Rule;

export interface Rule {
  /** A phrase that follows "expected". */
  expected: string;
  /** Returns the value, repaired where it can be, and reports what is still wrong. */
  repair(json: unknown, walk: Walk): unknown;
  /** Whether the value is of the right kind, whatever it holds. */
  isRightKind: Check;
  /** An object's declared keys. */
  required?: Record<string, RuleRef>;
  optional?: Record<string, RuleRef>;
  item?: (index: number, length: number) => RuleRef;
}

export type Mode = "arguments" | "destructiveArguments" | "value";

export interface Walk {
  mode: Mode;
  path: Key[];
  problems: string[];
  rules: Map<RuleRef, Rule>;
  /** How many more characters of JSON text may be parsed, since text may hold text in turn. */
  parseable: number;
  /** Within a value that a schema validates next: the walk for the problems that the schema would not see. */
  outer?: Walk;
  isStrict?: boolean | undefined;
  /** Whether a value that does not fit was let through for its schema to judge. */
  isLeftToSchema?: boolean;
}

export const MOST_PROBLEMS = 8;
const LONGEST_QUOTE = 80;
/** How JSON other than a string begins. A parse that fails takes as long as several calls. */
const MAY_BE_JSON = /^\s*(?:[-\d[{]|true|false|null)/;

/** For JSON that `check` has refused: a repaired copy that it accepts, or a `Refusal`. */
export function repair(json: unknown, check: Check, rule: Rule, mode: Mode = "arguments"): unknown {
  try {
    const walk: Walk = { mode, path: [], problems: [], rules: new Map(), parseable: 2 ** 26 };
    const repaired = remembering(() => rule.repair(json, walk));
    if (walk.problems.length === 0) {
      if (walk.isLeftToSchema || check(repaired)) return repaired;
      refuse(rule.expected, json, walk);
    }
    return new Refusal(walk.problems.join("\n"));
  } catch (error) {
    // A pattern with a repeated group overflows its stack on megabytes of text.
    if (error instanceof RangeError) return new Refusal("a value is too long or too deeply nested to be checked.");
    throw error;
  }
}

export function ruleOf(ref: RuleRef, walk: Walk): Rule {
  if (!walk.rules.has(ref)) walk.rules.set(ref, ref());
  return walk.rules.get(ref) as Rule;
}

export function visit(ref: RuleRef, json: unknown, key: Key, walk: Walk): unknown {
  if (walk.problems.length >= MOST_PROBLEMS) return json;
  walk.path.push(key);
  const repaired = ruleOf(ref, walk).repair(json, walk);
  walk.path.pop();
  return repaired;
}

export function report(problem: string, walk: Walk, ...keys: Key[]): void {
  const path = formatPath([...walk.path, ...keys]);
  if (walk.problems.length < MOST_PROBLEMS) walk.problems.push(path ? `${path}: ${problem}` : problem);
}

/** Reports a value that does not fit, and returns it. */
export function refuse(expected: string, json: unknown, walk: Walk, advice?: string): unknown {
  const size = Array.isArray(json) ? ` (length ${json.length})` : "";
  const quote = shorten(typeof json === "number" ? `${json}` : `${JSON.stringify(json)}`, LONGEST_QUOTE);
  report(`expected ${expected}, got ${quote}${size}.${advice ? ` ${advice}` : ""}`, walk);
  return json;
}

/** What text means as JSON, if it is JSON that loses nothing on the way. Anything else is returned as it is. */
export function unquote(json: unknown, walk: Walk): unknown {
  if (typeof json !== "string" || !MAY_BE_JSON.test(json)) return json;
  walk.parseable -= json.length;
  try {
    const parsed = walk.parseable < 0 ? json : parseExactly(json);
    const lossy = typeof parsed === "number" && !keepsItsDigits(json);
    return typeof parsed === "string" || lossy || isDeeper(parsed, DEEPEST - walk.path.length) ? json : parsed;
  } catch {
    return json;
  }
}

function isDeeper(json: unknown, levels: number): boolean {
  if (typeof json !== "object" || json === null) return false;
  return levels < 1 || Object.values(json).some((item) => isDeeper(item, levels - 1));
}
