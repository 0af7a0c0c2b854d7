// Members of a union that overlap look at the same value again and again. Remembering keeps that linear.

import { DEEPEST } from "./path.ts";

type Question<Answer> = (value: never) => Answer;

/** An answer that took fewer questions is worked out again, which keeps the memory far smaller than the value. */
const QUESTIONS_WORTH_KEEPING = 16;

let memory: Map<Question<unknown>, Map<unknown, unknown>> | undefined;
let nesting = 0;
let asked = 0;

/** Runs `work` with a memory that lasts until the outermost such call returns. */
export function remembering<Result>(work: () => Result): Result {
  if (memory) return work();
  memory = new Map();
  try {
    return work();
  } finally {
    memory = undefined;
    nesting = 0;
  }
}

export function answersTo<Answer>(ask: Question<Answer>): Map<unknown, Answer> {
  const known = memory?.get(ask) ?? new Map();
  if (known.size === 0) memory?.set(ask, known);
  return known;
}

/** Asks about a value, unless the answer is known. Of a value that nests too deeply, as a cycle does, it is `tooDeep`. */
export function recall<Answer>(ask: Question<Answer>, value: unknown, tooDeep: Answer): Answer {
  if (!memory) return remembering(() => recall(ask, value, tooDeep));
  const before = asked++;
  const known = memory.get(ask)?.get(value) as Answer | undefined;
  if (known !== undefined) return known;
  // Twice the limit, since `toJSON()` and what it returns each count.
  if (nesting > 2 * DEEPEST) {
    asked += QUESTIONS_WORTH_KEEPING;
    return tooDeep;
  }
  nesting++;
  const answer = ask(value as never);
  nesting--;
  if (asked - before > QUESTIONS_WORTH_KEEPING) answersTo(ask).set(value, answer);
  return answer;
}

export function checkOnce(check: Question<boolean>, value: unknown): boolean {
  return typeof value === "object" ? recall(check, value, false) : check(value as never);
}
