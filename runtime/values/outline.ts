// Which parts of a returned value its type declares. In a union, a key counts if any member that the value fits has it.

import { writeAny } from "./any.ts";
import { remembering } from "./memory.ts";
import { DEEPEST, type Key, own } from "./path.ts";
import { fault, type Trail } from "./write.ts";

export type OutlineRef = () => Outline;

/** An outline with none of these members stands for a value that is sent whole. */
export interface Outline {
  members?: [fits: (value: unknown) => boolean, outline: OutlineRef][];
  /** An object's declared keys. */
  keys?: Record<string, OutlineRef>;
  /** What an index signature or a map says of any other key. */
  other?: (key: string) => OutlineRef | undefined;
  item?: (index: number, length: number) => OutlineRef;
  toJSON?: OutlineRef;
}

const MOST_PARTS = 2 ** 23;
const outlines = new Map<OutlineRef, Outline>();

/** A copy of a value that fits its type, with only the declared keys. */
export function project(root: OutlineRef, value: unknown): unknown {
  let parts = 0;

  function fitting(ref: OutlineRef, part: unknown): Outline[] {
    if (!outlines.has(ref)) outlines.set(ref, ref());
    const outline = outlines.get(ref) as Outline;
    return outline.members?.flatMap(([fits, member]) => (fits(part) ? fitting(member, part) : [])) ?? [outline];
  }

  function copy(refs: (OutlineRef | undefined)[], part: unknown, depth: number): unknown {
    if (typeof part !== "object" || part === null) return part;
    if (depth > DEEPEST) fault(`is nested more than ${DEEPEST} levels deep`);
    if (++parts > MOST_PARTS) fault("is too large to send");
    const fitted = [...new Set(refs)].flatMap((ref) => (ref ? fitting(ref, part) : []));
    if (fitted.some((outline) => Object.keys(outline).length === 0)) return part;
    const converted = fitted.flatMap((outline) => outline.toJSON ?? []);
    if (converted.length > 0) return copy(converted, (part as { toJSON(): unknown }).toJSON(), depth + 1);
    if (fitted.some((outline) => outline.item)) {
      const items = [...(part as Iterable<unknown>)];
      return items.map((item, index) =>
        copy(
          fitted.map((outline) => outline.item?.(index, items.length)),
          item,
          depth + 1,
        ),
      );
    }
    const entries = entriesOf(part, fitted).flatMap(([key, item]) => {
      const declared = fitted.map(({ keys = {}, other }) => (own(keys, key) as OutlineRef | undefined) ?? other?.(key));
      return declared.some(Boolean) ? [[key, copy(declared, item, depth + 1)]] : [];
    });
    return Object.fromEntries(entries);
  }

  return remembering(() => copy([root], value, 0));
}

function entriesOf(part: object, outlines: Outline[]): [string, unknown][] {
  if (part instanceof Map) return [...part].map(([key, item]) => [String(key), item ?? null]);
  // A declared key may be a getter of the value's class, which is not among its own keys.
  const keys = new Set([...outlines.flatMap((outline) => Object.keys(outline.keys ?? {})), ...Object.keys(part)]);
  return [...keys]
    .map((key): [string, unknown] => [key, key in Object.prototype ? own(part, key) : Reflect.get(part, key)])
    .filter(([, item]) => item !== undefined);
}

type Member = [
  fits: (value: unknown) => boolean,
  write: (out: string, value: unknown, key?: Key, trail?: Trail) => string,
  required: string[],
];

/** Writes a value of a union whose members overlap. */
export function writeOverlap(
  members: Member[],
  outline: OutlineRef,
  out: string,
  value: object,
  key?: Key,
  trail?: Trail,
): string {
  return remembering(() => {
    const fitted = members.filter(([fits]) => fits(value));
    if (fitted.length > 1) return writeAny(out, project(outline, value), key, trail);
    // Where none fits, the member that was most likely meant says what is wrong.
    const likeness = ([, , required]: Member): number =>
      required.reduce((sum, name) => sum + (name in value ? 2 : -1), 0);
    const [, write] =
      fitted[0] ?? members.reduce((best, member) => (likeness(member) > likeness(best) ? member : best));
    return write(out, value, key, trail);
  });
}
