// Members of a union that overlap look at the same value again and again. Remembering keeps that linear.

import { DEEPEST } from "./path.ts";

type Question<Answer> = (value: never) => Answer;

let memory: Map<Question<unknown>, Map<unknown, unknown>> | undefined;
let nesting = 0;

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

/** Asks once for each value. While the answer is being worked out, as in a cycle, it is `meanwhile`. */
export function recall<Answer>(ask: Question<Answer>, value: unknown, meanwhile: Answer): Answer {
  if (!memory) return remembering(() => recall(ask, value, meanwhile));
  const answers = memory.get(ask) ?? new Map();
  if (answers.size === 0) memory.set(ask, answers);
  const known = answers.get(value) as Answer | undefined;
  if (known !== undefined) return known;
  // A union and its member may both count for one level.
  if (nesting > 2 * DEEPEST + 2) return meanwhile;
  answers.set(value, meanwhile);
  nesting++;
  const answer = ask(value as never);
  nesting--;
  answers.set(value, answer);
  return answer;
}

export function checkOnce(check: Question<boolean>, value: unknown): boolean {
  return typeof value === "object" ? recall(check, value, false) : check(value as never);
}
