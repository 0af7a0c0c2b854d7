const encoder = /* @__PURE__ */ new TextEncoder();
const decoder = /* @__PURE__ */ new TextDecoder();

/** A reply whose long middle is UTF-8 already. Nothing changes those bytes, so a transport may keep them. */
export class EncodedReply {
  readonly head: string;
  readonly middle: Uint8Array;
  readonly tail: string;

  constructor(head: string, middle: Uint8Array, tail: string) {
    this.head = head;
    this.middle = middle;
    this.tail = tail;
  }

  get length(): number {
    return this.head.length + this.middle.length + this.tail.length;
  }

  /** For a transport that takes a message in one piece. */
  toBytes(): Uint8Array<ArrayBuffer> {
    const [head, tail] = [encoder.encode(this.head), encoder.encode(this.tail)];
    const whole = new Uint8Array(head.length + this.middle.length + tail.length);
    whole.set(head);
    whole.set(this.middle, head.length);
    whole.set(tail, whole.length - tail.length);
    return whole;
  }

  toString(): string {
    return this.head + decoder.decode(this.middle) + this.tail;
  }
}

export type Reply = string | EncodedReply;
