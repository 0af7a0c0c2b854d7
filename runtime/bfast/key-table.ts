import { fault } from "../values/write.ts";
import { HEADER_BYTES, MAGIC, MAX_KEY_BYTES, MAX_TABLE_ENTRIES, OBJECT_END, VERSION } from "./format.ts";
import { utf8Encoder } from "./utf8.ts";

/** Numbers the object keys of a packet, and writes its header. */
export class KeyTable {
  readonly #indexes = new Map<string, number>();
  readonly #entries: Uint8Array[] = [];
  readonly #base: KeyTable | undefined;
  #count: number;
  #byteLength: number;
  #header: Uint8Array | undefined;

  /** `base` holds the keys that are known from a type. It is shared between packets, and stays as it is. */
  constructor(base?: KeyTable) {
    this.#base = base;
    this.#count = base ? base.#count : 0;
    this.#byteLength = base ? base.#byteLength : HEADER_BYTES;
  }

  /** The length of the header with its table. */
  get byteLength(): number {
    return this.#byteLength;
  }

  /** Adds the key if it is new. */
  indexOf(key: string): number {
    const known = this.#base ? this.#base.#indexes.get(key) : undefined;
    return known ?? this.#indexes.get(key) ?? this.#add(key);
  }

  header(): Uint8Array {
    this.#header ??= this.#writeHeader();
    return this.#header;
  }

  #add(key: string): number {
    const entry = utf8Encoder.encode(key.slice(0, MAX_KEY_BYTES + 1));
    if (entry.length > MAX_KEY_BYTES) fault(`has a name past B-FAST's limit of ${MAX_KEY_BYTES} bytes`);
    // Readers take an index whose first byte is 7f for the end of the object, so an unused entry fills each.
    if ((this.#count & 0xff) === OBJECT_END) this.#append(new Uint8Array(0));
    if (this.#count === MAX_TABLE_ENTRIES) fault("is past B-FAST's limit of 65,279 distinct keys");
    this.#indexes.set(key, this.#count);
    this.#append(entry);
    return this.#count - 1;
  }

  #append(entry: Uint8Array): void {
    this.#entries.push(entry);
    this.#count += 1;
    this.#byteLength += 1 + entry.length;
    this.#header = undefined;
  }

  #writeHeader(): Uint8Array {
    const header = new Uint8Array(this.#byteLength);
    const start = this.#base?.header() ?? Uint8Array.of(MAGIC & 0xff, MAGIC >> 8, 0, VERSION, 0, 0);
    header.set(start);
    header[4] = this.#count;
    header[5] = this.#count >> 8;
    let at = start.length;
    for (const entry of this.#entries) {
      header[at] = entry.length;
      header.set(entry, at + 1);
      at += 1 + entry.length;
    }
    return header;
  }
}
