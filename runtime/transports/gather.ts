/**
 * Adds a piece to the first `size` of `bytes`, and returns the buffer that holds both. A list of pieces would cost
 * hundreds of bytes for each byte of a sender that sends one at a time.
 */
export function gather(bytes: Buffer, size: number, piece: Buffer): Buffer {
  if (size === 0) return piece;
  const needed = size + piece.length;
  const room = needed > bytes.length ? Buffer.allocUnsafe(needed * 2) : bytes;
  if (room !== bytes) bytes.copy(room, 0, 0, size);
  piece.copy(room, size);
  return room;
}

export const NO_BYTES: Buffer = Buffer.alloc(0);
