// Messages on a pipe: a length, and then the message as V8 serializes it, which copies text without escaping it.

const { deserialize, serialize } = process.getBuiltinModule("node:v8");

const HEADER_BYTES = 4;

export function toFrame(message: unknown): Buffer {
  const body = serialize(message);
  const frame = Buffer.allocUnsafe(HEADER_BYTES + body.length);
  frame.writeUInt32LE(body.length);
  frame.set(body, HEADER_BYTES);
  return frame;
}

/** Returns the listener for a pipe's data. */
export function readFrames<Message>(receive: (message: Message) => void): (piece: Buffer) => void {
  let pieces: Buffer[] = [];
  let length = 0;
  let needed = HEADER_BYTES;
  return (piece) => {
    pieces.push(piece);
    length += piece.length;
    if (length < needed) return;
    let rest = pieces.length === 1 ? piece : Buffer.concat(pieces, length);
    const bodies: Buffer[] = [];
    for (;;) {
      needed = HEADER_BYTES + (rest.length < HEADER_BYTES ? 0 : rest.readUInt32LE());
      if (rest.length < needed) break;
      bodies.push(rest.subarray(HEADER_BYTES, needed));
      rest = rest.subarray(needed);
    }
    pieces = rest.length > 0 ? [rest] : [];
    length = rest.length;
    for (const body of bodies) receive(deserialize(body));
  };
}
