/**
 * Adds a piece to the first `size` of `bytes`, and returns the buffer that holds both. A list of pieces would cost
 * hundreds of bytes for each byte of a sender that sends one at a time.
 */
export function gather(bytes: Uint8Array, size: number, piece: Uint8Array): Uint8Array {
  if (size === 0) return piece;
  const needed = size + piece.length;
  const room = needed > bytes.length ? new Uint8Array(needed * 2) : bytes;
  if (room !== bytes) room.set(bytes.subarray(0, size));
  room.set(piece, size);
  return room;
}

export const NO_BYTES: Uint8Array = new Uint8Array();

let decoder: InstanceType<typeof TextDecoder> | undefined;

/** The first `size` bytes, as UTF-8. */
export function textOf(bytes: Uint8Array, size = bytes.length): string {
  decoder ??= new TextDecoder();
  return decoder.decode(size === bytes.length ? bytes : bytes.subarray(0, size));
}
