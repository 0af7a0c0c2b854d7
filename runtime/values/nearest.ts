const LONGEST_WORD = 200;

const bare = (word: string): string => word.toLowerCase().replace(/[\s_.-]/g, "");

/** The candidate that `word` most likely misspells. Case and separators do not count. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
  mostEdits = Math.floor(word.length / 3),
): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  const typed = bare(word);
  let best: string | undefined;
  let least = mostEdits + 1;
  for (const candidate of candidates) {
    const known = bare(candidate);
    // It takes at least as many edits as the lengths differ.
    const edits = Math.abs(typed.length - known.length) < least ? distance(typed, known) : least;
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}

/** How many insertions, deletions, replacements and swaps of neighbours turn `a` into `b`. */
function distance(a: string, b: string): number {
  let older: number[] = [];
  let above: number[] = [];
  for (let column = 0; column <= b.length; column++) above.push(column);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const replaced = (above[j] as number) - (a[i] === b[j] ? 1 : 0);
      const swapped = i > 0 && j > 0 && a[i] === b[j - 1] && a[i - 1] === b[j] ? (older[j - 1] as number) : replaced;
      row.push(1 + Math.min(replaced, swapped, above[j + 1] as number, row[j] as number));
    }
    older = above;
    above = row;
  }
  return above[b.length] as number;
}
