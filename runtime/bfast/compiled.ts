// What an encoder that was compiled from a type is made of.

import { remembering } from "../values/memory.ts";
import { KeyTable } from "./key-table.ts";
import { type Packet, type Write, writePacket } from "./packet.ts";
import { writeUnknown } from "./write-unknown.ts";
import type { Writer } from "./writer.ts";

/** Gives the finished packet of a value's declared keys, or throws `BrokenValue`. */
export interface Encoder {
  (value: unknown): Uint8Array;
  /** False under `@bfast raw`. */
  readonly compress: boolean;
  /** The same, with what a summary says of it. */
  readonly packet: (value: unknown) => Packet;
}

/** `write` names each of `knownKeys` by the index that a `KeyTable` gives it. */
export function createEncoder(knownKeys: string[], write: Write, compress: boolean): Encoder {
  const keys = new KeyTable();
  for (const key of knownKeys) keys.indexOf(key);
  const recipe = { write, keys, compress };
  const packet = (value: unknown): Packet => writePacket(recipe, value, "result");
  return Object.assign((value: unknown) => packet(value).bytes, { compress, packet });
}

interface Member {
  fits: (value: unknown) => boolean;
  write: Write;
  /** The keys that it cannot do without. */
  required: string[];
}

/** A union whose members may fit the same value. `project` keeps what any of those that fit declares. */
interface Overlap {
  members: Member[];
  project: (value: unknown) => unknown;
}

export function writeUnion(writer: Writer, value: object, depth: number, { members, project }: Overlap): void {
  remembering(() => {
    const fitting = members.filter(({ fits }) => fits(value));
    if (fitting.length > 1) writeUnknown(writer, project(value), depth);
    else (fitting[0] ?? closest(members, value)).write(writer, value, depth);
  });
}

/** The member that was most likely meant, which can best say what is wrong. */
function closest(members: Member[], value: object): Member {
  const scores = members.map(({ required }) => required.reduce((sum, key) => sum + (key in value ? 2 : -1), 0));
  return members[scores.indexOf(Math.max(...scores))] as Member;
}
