export type Key = string | number;

/** The same limit as on a message. */
export const DEEPEST = 256;
const LONGEST_KEY = 64;
const LONGEST_PATH = 300;

export function shorten(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest / 2)}...${text.slice(-longest / 2)}`.toWellFormed() : text;
}

/** A path as JavaScript writes it: `items[2].name`. */
export function formatPath(keys: Key[], root = ""): string {
  let path = root;
  for (const key of keys) {
    const step = typeof key === "string" ? shorten(key, LONGEST_KEY) : key;
    path += /^[A-Za-z_$][\w$]*$/.test(`${step}`) ? `${path && "."}${step}` : `[${JSON.stringify(step)}]`;
  }
  return shorten(path, LONGEST_PATH);
}

/** One step of a JSON Pointer. */
export function keyOfPointerStep(step: string): Key {
  return /^\d+$/.test(step) ? Number(step) : step.replaceAll("~1", "/").replaceAll("~0", "~");
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function keyCount(object: object): number {
  let count = 0;
  // biome-ignore lint/suspicious/noPrototypeBuiltins: in this form V8 drops the test, and makes no list of the keys
  for (const key in object) if (Object.prototype.hasOwnProperty.call(object, key)) count++;
  return count;
}

/** Reads a key such as `constructor`, which every object also inherits. */
export function own(object: object, key: string): unknown {
  return Object.hasOwn(object, key) ? (object as Record<string, unknown>)[key] : undefined;
}

/** As in JSON.stringify, an object's methods and undefined keys are left out. */
export function isLeftOut(item: unknown): boolean {
  return item === undefined || typeof item === "function" || typeof item === "symbol";
}
