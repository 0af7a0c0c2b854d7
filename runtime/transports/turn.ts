// Each write wakes its reader, which costs more than a quick call does. So short replies wait for the end of the event
// loop's turn, where writes that follow one another share that cost, and so does whatever a quick call never needs.

const due: [action: (subject: never) => void, subject: unknown][] = [];

/** Like `setImmediate`, at a fraction of its cost for each action after the first. */
export function atEndOfTurn<Subject>(action: (subject: Subject) => void, subject: Subject): void {
  if (due.push([action, subject]) === 1) setImmediate(endTurn);
}

export function endTurn(): void {
  for (const [action, subject] of due.splice(0)) action(subject as never);
}

/** For what is slow to learn, as from the environment. The requests that a turn reads were sent before it began. */
export function oncePerTurn(ask: () => string | undefined): () => string | undefined {
  let known: { answer: string | undefined } | undefined;
  const forget = (): void => {
    known = undefined;
  };
  return () => {
    if (known === undefined) {
      known = { answer: ask() };
      atEndOfTurn(forget, undefined);
    }
    return known.answer;
  };
}
