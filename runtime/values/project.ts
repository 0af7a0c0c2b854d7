// Cuts a value down to its declared keys, where no compiled writer can: in an `@unchecked` result, and in a union
// whose members overlap. There a key counts if any member that the value fits declares it.

import { writeAny } from "./any.ts";
import type { Present } from "./contract.ts";
import { remembering } from "./memory.ts";
import { DEEPEST, isObject, type Key, own } from "./path.ts";
import {
  applyToJSON,
  type CompoundType,
  hasToJSON,
  membersFor,
  type ResultType,
  readKey,
  type TypeRef,
  typeOf,
} from "./result-type.ts";
import { fault, isKeyless, refusePromise, type Trail } from "./write.ts";

/** Bounds the memory that the copy of a value takes, which may repeat its parts. */
export const MOST_PARTS = 2 ** 23;

/** Hands `write` only the declared keys of a value, with whatever they hold. */
export function projecting<Written>(write: (value: unknown) => Written, type: TypeRef): (value: unknown) => Written {
  return (value) => write(project(type, value));
}

/** Hands `present` a tool's result with only the declared keys in its `_meta`. */
export function projectingMeta(present: Present, type: TypeRef): Present {
  return (value) => {
    if (!isObject(value) || value._meta === undefined) return present(value);
    const { content, structuredContent, isError, _meta } = value;
    return present({ content, structuredContent, isError, _meta: project(type, _meta) });
  };
}

/** A copy with only the declared keys. Where the type declares none, the value stays whole. */
export function project(root: TypeRef, value: unknown, rootKey?: Key, rootDepth = 0): unknown {
  let parts = 0;

  function count(more: number): void {
    parts += more;
    if (parts > MOST_PARTS) fault("is too large to send");
  }

  function copy(declared: ResultType[], part: unknown, key: Key | undefined, depth: number, isJson = false): unknown {
    if (lacksJson(part)) return null;
    if (typeof part !== "object" || part === null) return part;
    if (depth > DEEPEST) fault(`is nested more than ${DEEPEST} levels deep`);
    const fitted = [...new Set(declared)].flatMap((type) => alternatives(type, part));
    const types = fitted.filter((type) => typeof type !== "string");
    const isBytes = ArrayBuffer.isView(part) || part instanceof ArrayBuffer;
    if (types.length === 0 || fitted.includes("unknown") || isBytes) return part;
    count(Array.isArray(part) ? part.length : 1);

    if (types.some(({ kind }) => kind === "toJSON") || (!isJson && hasToJSON(part))) {
      const returned = types.map((type) => (type.kind === "toJSON" ? typeOf(type.returns) : type));
      return copy(returned, applyToJSON(part, key), key, depth + 1, true);
    }
    if (Array.isArray(part) || part instanceof Set) {
      return [...part].flatMap((item, index, { length }) => {
        const inner = itemTypes(types, index, length);
        return inner.every((type) => type === "never") ? [] : [copy(inner, item, index, depth + 1)];
      });
    }
    const keyed = types.some(hasKeys) ? types.filter(hasKeys) : keyedInside(types);
    if (keyed.length === 0) return part;
    const entries = entriesOf(part, keyed).flatMap(([name, item]) => {
      const inner = keyed.flatMap((type) => typeOfKey(type, name) ?? []).map(typeOf);
      return inner.some((type) => type !== "never") ? [[name, copy(inner, item, name, depth + 1)]] : [];
    });
    return Object.fromEntries(entries);
  }

  return remembering(() => copy([typeOf(root)], value, rootKey, rootDepth));
}

/** `JSON.stringify` too writes these as null. */
function lacksJson(value: unknown): boolean {
  return typeof value === "number" ? !Number.isFinite(value) : value instanceof Date && Number.isNaN(value.getTime());
}

function alternatives(type: ResultType, value: object): ResultType[] {
  if (typeof type === "string" || type.kind !== "union") return [type];
  const members = membersFor(type, applyToJSON(value)).filter(({ fits }) => fits?.(value) ?? true);
  return members.map((member) => typeOf(member.type));
}

type Keyed = CompoundType & { kind: "object" | "map" };

const hasKeys = (type: CompoundType): type is Keyed => type.kind === "object" || type.kind === "map";

/** If a list stands where an object is declared, that object's keys hold for each item. A dictionary's are those of its values. */
function itemTypes(types: CompoundType[], index: number, length: number): ResultType[] {
  const items = types.flatMap((type) => ("item" in type ? typeOf(type.item(index, length)) : []));
  if (items.length > 0) return items;
  return types.map((type) => {
    const isDictionary = type.kind === "map" || (type.kind === "object" && Object.keys(type.keys).length === 0);
    const value = isDictionary ? typeOfKey(type, String(index)) : undefined;
    return value ? typeOf(value) : type;
  });
}

/** If an object stands where a list is declared, the keys of that list's items hold for it. */
function keyedInside(lists: CompoundType[]): Keyed[] {
  const found = new Set(lists);
  for (const type of found) {
    const inner = "item" in type ? [type.item(0, 1)] : "members" in type ? type.members.map((each) => each.type) : [];
    for (const next of (type.kind === "toJSON" ? [type.returns] : inner).map(typeOf)) {
      if (typeof next !== "string") found.add(next);
    }
  }
  return [...found].filter(hasKeys);
}

function typeOfKey(type: Keyed, key: string): TypeRef | undefined {
  return type.kind === "map" ? type.value : ((own(type.keys, key) as TypeRef | undefined) ?? type.other?.(key));
}

function entriesOf(part: object, types: Keyed[]): [string, unknown][] {
  refusePromise(part);
  if (isKeyless(part)) return [...(part as Map<unknown, unknown>)].map(([key, item]) => [String(key), item ?? null]);
  const declared = types.flatMap((type) => (type.kind === "object" ? Object.keys(type.keys) : []));
  return [...new Set([...declared, ...Object.keys(part)])]
    .map((key): [string, unknown] => [key, readKey(part, key)])
    .filter(([, item]) => item !== undefined && typeof item !== "function");
}

/** A union whose members may fit the same value, with a writer for each. */
export interface Overlap<Write> {
  type: TypeRef;
  members: [fits: (value: unknown) => boolean, write: Write, required: string[]][];
}

/** The writer of the one member that a value is of, or nothing if it is of several. */
export function writerFor<Write>({ members }: Overlap<Write>, value: object): Write | undefined {
  const fitted = members.filter(([fits]) => fits(value));
  if (fitted.length > 0) return fitted.length === 1 ? fitted[0]?.[1] : undefined;
  // Where none fits, the member that was most likely meant says what is wrong.
  const scores = members.map(([, , required]) => required.reduce((sum, key) => sum + (key in value ? 2 : -1), 0));
  return members[scores.indexOf(Math.max(...scores))]?.[1];
}

export function writeOverlap(overlap: Overlap<typeof writeAny>, value: object, key?: Key, trail?: Trail): void {
  remembering(() => {
    const write = writerFor(overlap, value);
    if (write) write(value, key, trail);
    else writeAny(project(overlap.type, value, key), key, trail);
  });
}
