// `@fields`: the keys of a result that a caller has chosen.

import { serializeAny, writeAny } from "./any.ts";
import { Refusal } from "./contract.ts";
import { nearest } from "./nearest.ts";
import { serialize } from "./output.ts";
import { DEEPEST, isObject, own, shorten } from "./path.ts";
import { type ResultType, type TypeRef, typeOf } from "./result-type.ts";

/** The chosen keys of an object, or of each object in a list, each with the choice inside it. `true` is everything. */
export type Selection = true | ChosenKeys;

/** A `*` in a path. */
const EVERY_KEY = Symbol("*");
type Step = string | typeof EVERY_KEY;

/** The choice inside a key is made when a value has that key: paths with `*` combine in too many ways to do it before. */
class ChosenKeys {
  /** The rest of each path, by its first step. */
  private readonly rests = new Map<Step, Step[][]>();
  private readonly inner = new Map<Step, Selection>();

  constructor(paths: Step[][]) {
    for (const [first = "", ...rest] of paths) {
      if (!this.rests.has(first)) this.rests.set(first, []);
      this.rests.get(first)?.push(rest);
    }
  }

  get(key: string): Selection | undefined {
    return this.inner.get(key) ?? this.inner.get(this.rests.has(key) ? key : EVERY_KEY) ?? this.choose(key);
  }

  private choose(key: string): Selection | undefined {
    const [named, every] = [this.rests.get(key), this.rests.get(EVERY_KEY)];
    if (!named && !every) return undefined;
    const paths = [...(named ?? []), ...(every ?? [])];
    // A key that is chosen whole stays whole, whatever is chosen inside it.
    const selection = paths.some((path) => path.length === 0) || new ChosenKeys(paths);
    this.inner.set(named ? key : EVERY_KEY, selection);
    return selection;
  }
}

const LONGEST_KEY_LIST = 1000;
const QUOTED_KEY = /^"[^"]*"(?=\.|$)/;

/** What a value of these types may be as JSON: none is a union, or has a `toJSON()`. */
export function jsonTypes(refs: TypeRef[], throughLists: boolean): ResultType[] {
  const reached = new Set(refs.map(typeOf));
  const found: ResultType[] = [];
  // The set grows while it is read.
  for (const type of reached) {
    if (typeof type === "string" || type.kind === "object" || type.kind === "map") found.push(type);
    else if (type.kind === "union") for (const member of type.members) reached.add(typeOf(member.type));
    else if (type.kind === "toJSON") reached.add(typeOf(type.returns));
    else if (!throughLists) found.push(type);
    else for (let at = 0, count = type.positions ?? 1; at < count; at++) reached.add(typeOf(type.item(at, count)));
  }
  return found;
}

/** The types that a key has in any of these. */
export function typesOfKey(types: ResultType[], key: string): TypeRef[] {
  const refs = types.flatMap((type): TypeRef | [] => {
    if (typeof type === "string") return type === "unknown" ? type : [];
    if (type.kind === "map") return type.value;
    return type.kind === "object" ? ((own(type.keys, key) as TypeRef | undefined) ?? type.other?.(key) ?? []) : [];
  });
  return refs.filter((ref) => ref !== "never");
}

function declaredKeys(types: ResultType[]): string[] {
  const entries = types.flatMap((type) =>
    typeof type === "object" && "keys" in type ? Object.entries(type.keys) : [],
  );
  return [...new Set(entries.flatMap(([key, ref]) => (ref === "never" ? [] : key)))];
}

interface Followed {
  /** As far as the type has them. */
  steps: Step[];
  /** The same, as they were written. */
  written: string[];
  /** Whether a step was a key of a record. */
  passesRecord: boolean;
  /** Where the path goes wrong, and the keys that the type has there. */
  wrong?: { rest: string; known: string[]; isKeyOfEntries?: boolean };
}

function follow(root: TypeRef, path: string): Followed {
  const followed: Followed = { steps: [], written: [], passesRecord: false };
  let refs = [root];
  for (let rest = path; ; ) {
    const types = jsonTypes(refs, true);
    const known = declaredKeys(types);
    // A declared key may have dots of its own, as "@odata.count" does.
    const [declared] = known.filter((key) => `${rest}.`.startsWith(`${key}.`)).sort((a, b) => b.length - a.length);
    const quoted = declared === undefined ? QUOTED_KEY.exec(rest)?.[0] : undefined;
    const text = declared ?? quoted ?? (rest.split(".", 1)[0] as string);
    const key = quoted?.slice(1, -1) ?? text;
    const isEvery = text === "*" && declared === undefined;
    refs = typesOfKey(types, key);
    // Further inside an object, "*" is more likely meant for the items of a list.
    const isWhole = rest === "*" && known.length > 0;
    if ((refs.length === 0 && !isWhole) || followed.steps.length === DEEPEST)
      return { ...followed, wrong: { rest, known } };
    if (declared === undefined && !isEvery && !types.includes("unknown")) {
      followed.passesRecord = true;
      // Taken for the name of an entry, a key of the entries would give an empty record, and no reason.
      if (text === rest && !quoted && declaredKeys(jsonTypes(refs, true)).includes(key))
        return { ...followed, wrong: { rest, known, isKeyOfEntries: true } };
    }
    followed.steps.push(isEvery ? EVERY_KEY : key);
    followed.written.push(text);
    if (text === rest) return followed;
    rest = rest.slice(text.length + 1);
  }
}

/** The right path that is nearest to a wrong one. */
function corrected(root: TypeRef, path: string): string | undefined {
  const { written, wrong } = follow(root, path);
  if (!wrong) return path;
  const [key = "", ...deeper] = wrong.rest.split(".");
  const meant = nearest(key, wrong.known);
  if (meant === undefined || meant === key) return undefined;
  return corrected(root, [...written, meant, ...deeper].join(".")) ?? [...written, meant].join(".");
}

function explain(root: TypeRef, path: string, { written, passesRecord, wrong }: Required<Followed>): string {
  const { rest, known, isKeyOfEntries } = wrong;
  const shown = shorten(JSON.stringify(path), 200);
  if (isKeyOfEntries) {
    const [inEach, entry] = [`*.${rest}`, `"${rest}"`].map((last) => JSON.stringify([...written, last].join(".")));
    return `${shown} is ambiguous. Use ${inEach} for that key of every entry, or ${entry} for the entry of that name.`;
  }
  // The habits of JSONPath and jq, and the key that wraps a bare list.
  const plain = path.replace(/\[[\d*]*\]|\.(\d+|\*)(?=\.|$)/g, "").replace(/^\$?\.?(result\.)?/, "");
  // Any name would pass as the key of a record, so that is no evidence.
  const isDeclared = (each: string | undefined): boolean => {
    const followed = each === undefined ? undefined : follow(root, each);
    return followed !== undefined && !followed.wrong && !followed.passesRecord;
  };
  const under = written.length > 0 ? [] : known.map((key) => `${key}.${plain}`);
  const meant = corrected(root, path) ?? [corrected(root, plain), ...under].find(isDeclared);
  const owner = written.length > 0 ? JSON.stringify(written.join(".")) : "the result";
  const listed = `The keys of ${owner} are ${shorten(known.join(", "), LONGEST_KEY_LIST)}.`;
  const advice = meant ? `Did you mean ${JSON.stringify(meant)}?` : known.length > 0 ? listed : `${owner} has no keys.`;
  const aboutRecords =
    passesRecord && !meant ? ' In a record, * is every key, and a key with dots needs quotes, as in a."b.c".d.' : "";
  return `the result has no ${shown}. ${advice.replace(/^the/, "The")}${aboutRecords}`;
}

export function selectionOf(root: TypeRef, paths: string[]): Selection | Refusal {
  const chosen: Step[][] = [];
  for (const path of paths) {
    const { wrong, ...followed } = follow(root, path);
    if (wrong) return new Refusal(explain(root, path, { ...followed, wrong }));
    chosen.push(followed.steps);
  }
  return new ChosenKeys(chosen);
}

/** Narrows what `write` writes, where no compiled writer knows the keys. */
export function writeNarrowed(write: () => void, fields: Selection): void {
  if (fields === true) write();
  else writeAny(narrow(JSON.parse(serialize(write, undefined)), fields));
}

/** The same for a value of no known type. */
export function narrowValue(value: unknown, fields: Selection): unknown {
  return fields === true || typeof value !== "object" ? value : narrow(JSON.parse(serializeAny(value)), fields);
}

function narrow(json: unknown, fields: Selection): unknown {
  if (fields === true) return json;
  if (Array.isArray(json)) return json.map((item) => narrow(item, fields));
  if (!isObject(json)) return json;
  const chosen = Object.keys(json).filter((key) => fields.get(key));
  return Object.fromEntries(chosen.map((key) => [key, narrow(json[key], fields.get(key) as Selection)]));
}
