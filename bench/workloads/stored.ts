// The data that the tools return. The driver makes it and stores it, so that a call costs no more than a look-up.

const values = new Map<string, unknown>();

function revive(_key: string, json: { $date?: string; $bytes?: string } | null): unknown {
  if (json?.$date !== undefined) return new Date(json.$date);
  return json?.$bytes === undefined ? json : Buffer.from(json.$bytes, "base64");
}

export function stored<T>(key: string): T {
  let value = values.get(key);
  if (value === undefined) {
    const text = process.getBuiltinModule("node:fs").readFileSync(`${process.env.BENCH_STORE}/${key}.json`, "utf8");
    value = JSON.parse(text, /"\$(date|bytes)"/.test(text) ? revive : undefined);
    values.set(key, value);
  }
  return value as T;
}
