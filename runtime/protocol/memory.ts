// One account of the bytes that the server holds for its clients. Whatever keeps some beyond a turn of the event loop
// takes a `Hold`, and whatever is about to asks for room first.

import { messageTooHeavy, type RpcError, shortOfMemory } from "./errors.ts";
import { type Holder, Quota } from "./quota.ts";
import { jsonBytes, MOST_BYTES_PER_CHARACTER } from "./weight.ts";

/** In bytes. */
export interface MemoryProbe {
  heapLimit(): number;
  heapUsed(): number;
  /** Of the machine or the container. */
  systemLimit(): number;
}

export interface MemorySettings {
  maxMessage: number;
  requestMemory: number | undefined;
}

/** Up to this length, a message is always read: it may be the cancellation that makes room. */
const SMALL_MESSAGE = 1024;
/** Up to this size, a reply is always sent, and a call may use the margin. */
export const SMALL_BYTES = 16 * 1024;
/** Of the limit: how far past it a message is still read, since it may be the answer that lets a call end. */
const READING_MARGIN = 1 / 8;
/** Of the limit: how far past it small calls may go, so that large ones cannot shut them out. */
const CALL_MARGIN = 3 / 16;
/** Of the limit: while less is held, messages are taken at their worst instead of being weighed. */
const AMPLE = 1 / 16;
/** Of the heap, for one principal. All together then hold at most half. */
const HEAP_SHARE = 1 / 3;
/** Past this, the user's own data has taken the room that the account counts on. */
const FULL_HEAP = 0.8;
/** The limit until more is asked for. Loading node:v8 to learn the real one would add 5 ms to every start. */
const PROVISIONAL_LIMIT = 4 * 1024 * 1024;
/** The reserve for network clients, in messages of the largest size. A second principal then has room for one. */
const RESERVE_MESSAGES = 3;
/** Of the system's memory: the reserve for local clients. */
const LOCAL_RESERVE_SHARE = 1 / 4;

export class MemoryAccount {
  private readonly quota: Quota;
  /**
   * For unsent replies, which lie outside the heap. Their size is not known until the work is done, and a principal
   * whose share is full of finished tasks must still be able to fetch them.
   */
  private readonly reserve: Quota;
  /** A local client is the server's owner, who gets every result that the system can hold. */
  private readonly localReserve: Quota;
  private readonly settings: MemorySettings;
  private readonly probe: MemoryProbe | undefined;
  private isMeasured = false;

  /** With no probe and no `--request-memory`, there is no limit. */
  constructor(settings: MemorySettings, probe: MemoryProbe | undefined) {
    this.settings = settings;
    this.probe = probe;
    this.quota = new Quota(settings.requestMemory ?? PROVISIONAL_LIMIT);
    this.reserve = new Quota(settings.maxMessage * RESERVE_MESSAGES);
    this.localReserve = new Quota(this.reserve.limit);
  }

  get heldBytes(): number {
    return this.quota.total + this.reserve.total + this.localReserve.total;
  }

  get isHeapFull(): boolean {
    return this.probe !== undefined && this.probe.heapUsed() > this.probe.heapLimit() * FULL_HEAP;
  }

  /** `margin` is the part of the limit by which the holder may go past its share. */
  hasRoom(holder: Holder, bytes: number, margin = 0): boolean {
    const { quota } = this;
    if (this.isAmple(bytes)) return true;
    if (bytes > quota.roomFor(holder) + (margin && quota.limit * margin)) return false;
    return !(bytes > SMALL_BYTES && quota.heldBy(holder) > quota.limit * AMPLE && this.isHeapFull);
  }

  hasRoomForCall(holder: Holder, bytes: number): boolean {
    return this.isAmple(bytes) || this.hasRoom(holder, bytes, bytes <= SMALL_BYTES ? CALL_MARGIN : 0);
  }

  hasRoomToSend(holder: Holder, isLocal: boolean, bytes: number): boolean {
    if (!isLocal) return this.hasRoom(holder, bytes) || bytes <= this.reserve.roomFor(holder);
    return bytes <= this.localReserve.roomFor(holder) || (this.measure() && this.hasRoomToSend(holder, true, bytes));
  }

  /** The answer to a message that there is no room to parse. */
  refusalToRead(holder: Holder, text: string): RpcError | undefined {
    return text.length <= SMALL_MESSAGE ? undefined : this.refusalOfLong(holder, text, READING_MARGIN);
  }

  /** The answer to a request that there is no room to keep. */
  refusalOf(holder: Holder, text: string): RpcError | undefined {
    return text.length <= SMALL_MESSAGE ? undefined : this.refusalOfLong(holder, text, 0);
  }

  private refusalOfLong(holder: Holder, text: string, margin: number): RpcError | undefined {
    if (this.hasRoom(holder, text.length * MOST_BYTES_PER_CHARACTER, margin)) return undefined;
    const bytes = jsonBytes(text);
    if (this.hasRoom(holder, bytes, bytes <= SMALL_BYTES ? CALL_MARGIN : margin)) return undefined;
    return bytes > this.quota.limit ? messageTooHeavy(bytes, this.quota.limit) : shortOfMemory();
  }

  /** No fewer bytes than a JSON text and its value take. */
  weigh(text: string): number {
    const most = text.length * MOST_BYTES_PER_CHARACTER;
    return this.isAmple(most) ? most : jsonBytes(text);
  }

  /** The most that one principal can hold. */
  get limit(): number {
    this.measure();
    return this.quota.limit;
  }

  /** Counts the bytes whether or not there is room. */
  hold(holder: Holder, bytes = 0): Hold {
    const hold = new Hold(this, this.quota, holder);
    hold.grow(bytes);
    return hold;
  }

  /** For what one reader has yet to take. */
  backlog(holder: Holder, isLocal = false): Backlog {
    const reserve = new Hold(this, isLocal ? this.localReserve : this.reserve, holder);
    const hold = this.hold(holder);
    const resize = (bytes: number): void => {
      if (bytes === hold.bytes + reserve.bytes) return;
      hold.grow(-hold.bytes);
      const room = isLocal ? 0 : this.isAmple(bytes) ? bytes : Math.floor(this.quota.roomFor(holder));
      hold.grow(Math.max(0, Math.min(bytes, room)));
      reserve.grow(bytes - hold.bytes - reserve.bytes);
    };
    return {
      resize,
      isFull: () => hold.bytes + reserve.bytes > 0 && !this.hasRoomToSend(holder, isLocal, SMALL_BYTES),
    };
  }

  private isAmple(bytes: number): boolean {
    const total = this.quota.total + bytes;
    return total <= this.quota.limit * AMPLE || total <= this.limit * AMPLE;
  }

  /** Sets the real limits. False if that was done before. */
  private measure(): boolean {
    if (this.isMeasured) return false;
    const { probe, localReserve } = this;
    this.isMeasured = true;
    this.quota.limit = this.settings.requestMemory ?? Math.floor((probe?.heapLimit() ?? Infinity) * HEAP_SHARE);
    localReserve.limit = Math.max(localReserve.limit, (probe?.systemLimit() ?? 0) * LOCAL_RESERVE_SHARE);
    return true;
  }
}

export interface Backlog {
  resize(bytes: number): void;
  /** Whether the reader is behind, and its principal has no room for more. */
  isFull(): boolean;
}

/** Some bytes of the account, until all who use them have released them. */
export class Hold {
  bytes = 0;
  private users = 1;
  private readonly account: MemoryAccount;
  private readonly quota: Quota;
  private readonly holder: Holder;

  constructor(account: MemoryAccount, quota: Quota, holder: Holder) {
    this.account = account;
    this.quota = quota;
    this.holder = holder;
  }

  /** Counts more bytes, or fewer, whether or not there is room. It does nothing after the last release. */
  grow(bytes: number): void {
    if (bytes === 0 || this.users <= 0) return;
    this.bytes += bytes;
    this.quota.add(this.holder, bytes);
  }

  /** False, with nothing changed, if there is no room. */
  tryGrow(bytes: number, margin = 0): boolean {
    const hasRoom = bytes <= 0 || this.account.hasRoom(this.holder, bytes, margin);
    if (hasRoom) this.grow(bytes);
    return hasRoom;
  }

  /** For a message of which this many bytes have come. False if there is no room to read on. */
  tryRead(bytes: number): boolean {
    return bytes <= SMALL_BYTES || this.tryGrow(bytes - this.bytes, READING_MARGIN);
  }

  /** Adds a user, who must release it once. */
  retain(): this {
    this.users++;
    return this;
  }

  release(): void {
    if (this.users === 1) this.grow(-this.bytes);
    this.users--;
  }
}
