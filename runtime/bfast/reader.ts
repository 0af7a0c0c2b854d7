import { readDate } from "./dates.ts";
import { corrupt } from "./errors.ts";
import * as format from "./format.ts";
import { viewOf } from "./scratch.ts";
import { StringReader } from "./string-reader.ts";

/** Reads a plain packet. The value shares no memory with it. */
export function readPacket(packet: Uint8Array): unknown {
  return new Reader(packet).packet();
}

class Reader {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #strings: StringReader;
  readonly #keys: string[] = [];
  #at = 0;
  /** Each list item has a tag of its own, so all lists together, however nested, have no more items than this. */
  #itemsLeft: number;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#view = viewOf(bytes);
    this.#strings = new StringReader(bytes);
    this.#itemsLeft = bytes.length;
  }

  packet(): unknown {
    this.#take(format.HEADER_BYTES);
    if (this.#view.getUint16(0, true) !== format.MAGIC) throw corrupt('it does not start with "BF"');
    for (let left = this.#view.getUint16(4, true); left > 0; left--) {
      const start = this.#take(this.#byte());
      this.#keys.push(this.#strings.read(start, this.#at));
    }
    const value = this.#value(1);
    const extra = this.#bytes.length - this.#at;
    const padded = extra === 1 && (this.#at & 0xffff) === format.MAGIC && this.#bytes[this.#at] === 0;
    if (extra > 0 && !padded) throw corrupt(`${extra} bytes follow its value`);
    return value;
  }

  #value(depth: number): unknown {
    const tag = this.#byte();
    switch (tag) {
      case format.FLOAT:
        return this.#view.getFloat64(this.#take(8), true);
      case format.STRING:
        return this.#string();
      case format.INTEGER:
        return this.#integer();
      case format.OBJECT:
        return this.#object(depth);
      case format.LIST:
        return this.#list(depth);
      case format.TRUE:
        return true;
      case format.FALSE:
        return false;
      case format.NULL:
        return null;
      default:
        return (tag & 0xf0) === format.SMALL_INTEGER ? tag & 0x0f : this.#richValue(tag);
    }
  }

  #richValue(tag: number): unknown {
    switch (tag) {
      case format.DATE_TIME:
      case format.DATE: {
        const start = this.#take(this.#count());
        return readDate(this.#bytes, start, this.#at);
      }
      case format.BYTES:
        return this.#copy(this.#count());
      case format.FLOAT_ARRAY:
        return new Float64Array(this.#copy(this.#count() * 8).buffer);
      case format.TIME:
      case format.DECIMAL:
        return this.#string();
      case format.UUID:
        return this.#string().replace(/^(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$/, "$1-$2-$3-$4-$5");
      default:
        throw corrupt(`byte ${this.#at - 1} holds the unknown tag 0x${tag.toString(16).padStart(2, "0")}`);
    }
  }

  #integer(): number | bigint {
    const at = this.#take(8);
    const low = this.#view.getInt32(at, true);
    const high = this.#view.getInt32(at + 4, true);
    if (high === low >> 31) return low;
    const value = high * 2 ** 32 + (low >>> 0);
    return Number.isSafeInteger(value) ? value : this.#view.getBigInt64(at, true);
  }

  #string(): string {
    const start = this.#take(this.#count());
    return this.#strings.read(start, this.#at);
  }

  #list(depth: number): unknown[] {
    const count = this.#count();
    if (count === 0) return [];
    if (depth === format.MAX_DEPTH) throw tooDeep();
    this.#itemsLeft -= count;
    if (this.#itemsLeft < 0 || count > this.#bytes.length - this.#at) {
      throw corrupt(`the list at byte ${this.#at - 5} declares ${count} items, more than the packet holds`);
    }
    const first = this.#bytes[this.#at] as number;
    if (first === format.FLOAT || (first & 0xf0) === format.SMALL_INTEGER) return this.#numbers(count, depth);
    const list = new Array(count);
    for (let i = 0; i < count; i++) list[i] = this.#value(depth + 1);
    return list;
  }

  /** A list that starts with a number. With a loop of its own, the engine keeps its floats unboxed. */
  #numbers(count: number, depth: number): unknown[] {
    const list = new Array(count);
    for (let i = 0; i < count; i++) {
      if (this.#bytes[this.#at] === format.FLOAT) list[i] = this.#view.getFloat64(this.#take(9) + 1, true);
      else list[i] = this.#value(depth + 1);
    }
    return list;
  }

  #object(depth: number): Record<string, unknown> {
    const object: Record<string, unknown> = {};
    while (this.#bytes[this.#at] !== format.OBJECT_END) {
      const index = this.#count();
      const key = this.#keys[index];
      if (key === undefined) throw corrupt(`byte ${this.#at - 4} names key ${index} of ${this.#keys.length}`);
      if (depth === format.MAX_DEPTH) throw tooDeep();
      const value = this.#value(depth + 1);
      if (key !== "__proto__") object[key] = value;
      else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
    }
    this.#at += 1;
    return object;
  }

  #copy(length: number): Uint8Array {
    const start = this.#take(length);
    return new Uint8Array(this.#bytes.subarray(start, this.#at));
  }

  #byte(): number {
    return this.#bytes[this.#take(1)] as number;
  }

  #count(): number {
    return this.#view.getUint32(this.#take(4), true);
  }

  /** Returns where the next `length` bytes start, once it is sure that they are there. */
  #take(length: number): number {
    const at = this.#at;
    if (length > this.#bytes.length - at) throw this.#cutShort(length);
    this.#at = at + length;
    return at;
  }

  #cutShort(length: number): Error {
    return corrupt(`it is cut short: ${length} bytes are due at byte ${this.#at} of ${this.#bytes.length}`);
  }
}

function tooDeep(): Error {
  return corrupt(`it nests deeper than ${format.MAX_DEPTH} levels`);
}
