/**
 * Adds a piece to the first `size` of `bytes`, and returns the buffer that holds both. A list of pieces would cost
 * hundreds of bytes for each byte of a sender that sends one at a time.
 */
export function gather(bytes: Uint8Array, size: number, piece: Uint8Array, allocate = doubled): Uint8Array {
  if (size === 0) return piece;
  const needed = size + piece.length;
  const room = needed > bytes.length ? allocate(needed) : bytes;
  if (room !== bytes) room.set(bytes.subarray(0, size));
  room.set(piece, size);
  return room;
}

const doubled = (length: number): Uint8Array => new Uint8Array(length * 2);

const SCRATCH_BYTES = 256 * 1024;
let scratch: Uint8Array | undefined;

/** Room for bytes that are read before anything else runs. A new buffer for each message brings on full collections. */
export function borrowed(length: number): Uint8Array {
  scratch ??= new Uint8Array(SCRATCH_BYTES);
  return length <= SCRATCH_BYTES ? scratch : new Uint8Array(length);
}

export const NO_BYTES: Uint8Array = new Uint8Array();

let decoder: InstanceType<typeof TextDecoder> | undefined;

/** The first `size` bytes, as UTF-8. */
export function textOf(bytes: Uint8Array, size = bytes.length): string {
  decoder ??= new TextDecoder();
  return decoder.decode(size === bytes.length ? bytes : bytes.subarray(0, size));
}
