/** Keys are sorted, so that moving code about changes nothing. */
export function stableJson(value: unknown, indent?: number): string {
  const sorted = (key: string, inner: unknown): unknown => {
    if (Array.isArray(inner)) return key === "required" ? inner.toSorted() : inner;
    if (typeof inner !== "object" || inner === null) return inner;
    return Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  return JSON.stringify(value, sorted, indent);
}
