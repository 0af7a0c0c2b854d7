const SMALLEST = 4096;
/** Fresh memory costs a page fault every 4 kB, more than filling it does, so a buffer up to this size is kept. */
const LARGEST_KEPT = 4 * 1024 * 1024;

/** One reusable buffer. It is lent out, as a getter or a `toJSON` may start an encoding in the midst of another. */
export class Scratch {
  #spare: Uint8Array<ArrayBuffer> | undefined;

  /** The buffer holds old data, and may be longer than asked. */
  take(length: number): Uint8Array<ArrayBuffer> {
    const spare = this.#spare;
    this.#spare = undefined;
    return spare && spare.length >= length ? spare : new Uint8Array(Math.max(length, SMALLEST));
  }

  giveBack(buffer: Uint8Array<ArrayBuffer>): void {
    if (buffer.length <= LARGEST_KEPT) this.#spare = buffer;
  }
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
