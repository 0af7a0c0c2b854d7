import type { Key } from "../values/path.ts";
import { rootedAt } from "../values/write.ts";
import type { KeyTable } from "./key-table.ts";
import { Writer } from "./writer.ts";

/** `key` is where the value stands in its parent, for its `toJSON()`. */
export type Write = (writer: Writer, value: unknown, depth: number, key?: Key) => void;

interface Recipe {
  write: Write;
  /** The keys that `write` names by index. */
  keys: KeyTable;
  compress: boolean;
}

export interface Packet {
  bytes: Uint8Array<ArrayBuffer>;
  /** The length of the value as it was sent, if it has one. */
  items: number | undefined;
}

/** Throws `BrokenValue`, with a path that starts at `root`. */
export function writePacket({ write, keys, compress }: Recipe, value: unknown, root: string): Packet {
  return rootedAt(root, () => {
    const writer = new Writer(keys);
    write(writer, value, 1);
    return { items: writer.rootLength(), bytes: writer.finish(compress) };
  });
}
