// Messages on a pipe: a length, and then the message as V8 serializes it, which copies text without escaping it.

import { builtin } from "../../node/builtin.ts";
import { lengthOf } from "../../values/outcome.ts";
import type { FromWorker, ToWorker } from "./messages.ts";

const { deserialize, serialize } = builtin("node:v8");

const HEADER_BYTES = 4;

const OPEN_BRACE = 0x7b;
const SHORT_TEXT = 4096;

/** The two messages of an ordinary call go as JSON instead, since setting up V8's serializer takes longer than they do. */
function isShortJson(message: ToWorker | FromWorker): boolean {
  if (message.type === "returned") return !message.outcome.encoded && lengthOf(message.outcome) < SHORT_TEXT;
  return message.type === "run" && message.input.length < SHORT_TEXT && !message.claims;
}

export function toFrame(message: ToWorker | FromWorker): Buffer {
  const body = isShortJson(message) ? Buffer.from(JSON.stringify(message)) : serialize(message);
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
    for (const body of bodies) receive(body[0] === OPEN_BRACE ? JSON.parse(body.toString()) : deserialize(body));
  };
}
