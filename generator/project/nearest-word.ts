/** The known word that `typed` is most likely a slip for, if any is close. */
export function nearestWord(typed: string, known: string[]): string | undefined {
  const allowed = Math.max(1, Math.floor(typed.length / 3));
  return known
    .filter((word) => Math.abs(word.length - typed.length) <= allowed)
    .map((word) => ({ word, edits: countEdits(typed.toLowerCase(), word.toLowerCase()) }))
    .filter(({ edits }) => edits <= allowed)
    .sort((a, b) => a.edits - b.edits)[0]?.word;
}

/** Insertions, deletions, replacements and swaps of neighbours. */
function countEdits(a: string, b: string): number {
  const table: number[][] = [];
  const at = (i: number, j: number): number => (i < 0 || j < 0 ? Math.max(i, j) + 1 : (table[i]?.[j] as number));
  for (let i = 0; i < a.length; i++) {
    const row: number[] = [];
    table.push(row);
    for (let j = 0; j < b.length; j++) {
      const swap = i > 0 && j > 0 && a[i] === b[j - 1] && a[i - 1] === b[j] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + (a[i] === b[j] ? 0 : 1), swap));
    }
  }
  return at(a.length - 1, b.length - 1);
}
