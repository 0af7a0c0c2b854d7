/**
 * A map for names that come in requests. Each is a new string, which takes longer to hash than to compare, so the name
 * of its length that was found last is tried first.
 */
export class NameMap<Value> {
  private readonly entries = new Map<string, { name: string; value: Value }>();
  private readonly latest: ({ name: string; value: Value } | undefined)[] = new Array(64).fill(undefined);

  get(name: string): Value | undefined {
    const slot = name.length % 64;
    const latest = this.latest[slot];
    if (latest !== undefined && latest.name === name) return latest.value;
    this.latest[slot] = this.entries.get(name);
    return this.latest[slot]?.value;
  }

  /** For a name that it does not have yet. */
  add(name: string, value: Value): void {
    this.entries.set(name, { name, value });
  }
}
