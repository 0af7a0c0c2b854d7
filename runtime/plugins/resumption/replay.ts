import type { Principal } from "../../api/context.ts";
import type { Hold, MemoryAccount } from "../../protocol/memory.ts";
import type { Quota } from "../../protocol/quota.ts";
import type { Reply } from "../../protocol/reply.ts";
import { textBytes } from "../../protocol/weight.ts";
import type { EventStream } from "../../transports/http/event-stream.ts";
import { BEHIND_BYTES } from "../../transports/outlet.ts";
import type { ResumableStream } from "../streamable-http/post-channel.ts";
import { END, eventId, type StreamName } from "./event-id.ts";
import { type Cursor, type EventLog, type EventPage, lastPosition, pageOf } from "./log.ts";

/** Of one stream, the most that is kept of what was sent, and again of what was not. One message may go past it. */
const MAX_BYTES = 4 * 1024 * 1024;
const ENTRY_BYTES = 100;
/** What a stream takes with no messages. */
const STREAM_BYTES = 2048;
/** How long a client is expected back. It is told to come after a second, and may need a few tries. */
const RETURN_MS = 5000;
/** As long as any client may take nothing. A reader on a replica that has died does not say that it leaves. */
const STALLED_MS = 60_000;
/** A read that finds nothing returns after this, well before another replica gives up on its reply. */
const POLL_MS = 10_000;
/** The name of the reader that made the call. */
const POSTER = "POST";

/** What a replay needs of the store that keeps it. */
export interface Keeper {
  readonly memory: MemoryAccount;
  /** Counts the bytes that were sent, and are kept only in case they did not arrive. */
  readonly history: Quota;
  /** Drops older history of the same principal. False if it still has too much. */
  makeRoom(replay: Replay): boolean;
  /** The call is over. `wasSent` if its reply went out on its own POST. */
  onFinish(replay: Replay, wasSent: boolean): void;
  /** The call is over, and all of its messages have gone out. */
  onAllSent(replay: Replay): void;
  drop(replay: Replay): void;
}

/** The stream of a call. It is written to the call's POST while that lasts, and kept for a GET that resumes it. */
export class Replay implements ResumableStream {
  readonly name: StreamName;
  readonly log: EventLog;
  readonly principal: Principal | undefined;
  /** Set when no client can come back for it. */
  isUnwanted = false;
  private readonly keeper: Keeper;
  private readonly hold: Hold;
  private posted: EventStream | undefined;
  private reader: string | undefined = POSTER;
  /** The position of the last message that went out. */
  private sent = 0;
  private sentBytes = 0;
  private unsentBytes = 0;
  private isDropped = false;
  private absence: ReturnType<typeof setTimeout> | undefined;
  private readonly lossListeners: (() => void)[] = [];
  private readonly waiters: (() => void)[] = [];

  constructor(
    keeper: Keeper,
    name: StreamName,
    session: string,
    principal: Principal | undefined,
    posted: EventStream,
  ) {
    this.keeper = keeper;
    this.name = name;
    this.principal = principal;
    this.posted = posted;
    this.log = { session, scopes: principal?.scopes ?? [], messages: [], first: 1, isOver: false, allowsNoGap: false };
    this.hold = keeper.memory.hold(principal, STREAM_BYTES);
  }

  /** Whether its client is away, is still expected, and has something to come back for. */
  get isAwaited(): boolean {
    return this.absence !== undefined && !(this.log.isOver && this.unsentBytes === 0);
  }

  offer(text: string): boolean {
    const { posted } = this;
    if (posted?.isOpen) {
      if (!posted.offer(text, eventId(this.name, lastPosition(this.log) + 1))) return false;
      this.markSent(this.append(text));
      return true;
    }
    const isKept = this.unsentBytes <= MAX_BYTES && this.hasRoomFor(text);
    if (isKept) this.append(text);
    return isKept;
  }

  drained(): Promise<void> | undefined {
    if (this.posted?.isOpen) return this.posted.drained();
    return this.unsentBytes > BEHIND_BYTES && !this.log.isOver ? this.changed().then(() => this.drained()) : undefined;
  }

  finish(reply: Reply | undefined): void {
    const text = reply?.toString();
    const wasSent = this.posted?.isOpen === true;
    this.posted?.finish(reply, eventId(this.name, END));
    this.posted = undefined;
    this.lossListeners.length = 0;
    this.log.isOver = true;
    if (this.isUnwanted || (text !== undefined && !wasSent && !this.hasRoomFor(text))) {
      this.keeper.drop(this);
      return;
    }
    if (text !== undefined) this.append(text);
    this.keeper.onFinish(this, wasSent);
    this.markSent(wasSent ? lastPosition(this.log) : this.sent);
  }

  disconnect(): void {
    this.handTo(undefined);
  }

  whenLost(listener: () => void): void {
    this.log.allowsNoGap = true;
    this.lossListeners.push(listener);
  }

  /** A reader's connection has closed. */
  leave(reader = POSTER): void {
    if (reader === this.reader) this.handTo(undefined);
  }

  async read(cursor: Cursor): Promise<EventPage | undefined> {
    const { log } = this;
    if (cursor.isFirst) this.handTo(cursor.reader);
    else if (cursor.reader === this.reader && cursor.after === lastPosition(log) && !log.isOver) {
      const timer = setTimeout(() => this.wake(), POLL_MS);
      await this.changed();
      clearTimeout(timer);
    }
    if (this.isDropped) return undefined;
    if (cursor.reader !== this.reader) return { first: cursor.after + 1, messages: [], isLast: true };
    const page = pageOf(log, cursor);
    this.expectWithin(page === undefined ? RETURN_MS : STALLED_MS);
    if (page !== undefined) this.markSent(page.first + page.messages.length - 1);
    return page;
  }

  /** Only the keeper calls it. */
  release(): void {
    this.isDropped = true;
    this.countSent(-this.sentBytes);
    this.hold.release();
    clearTimeout(this.absence);
    this.wake();
  }

  private handTo(reader: string | undefined): void {
    const { posted } = this;
    this.reader = reader;
    this.posted = undefined;
    posted?.end();
    this.expectWithin(RETURN_MS);
    this.wake();
  }

  private expectWithin(ms: number): void {
    clearTimeout(this.absence);
    this.absence = undefined;
    if (this.isDropped || (this.log.isOver && this.unsentBytes === 0)) return;
    this.absence = setTimeout(() => {
      this.absence = undefined;
      this.isUnwanted ||= this.lossListeners.length > 0;
      for (const listener of this.lossListeners.splice(0)) listener();
    }, ms);
  }

  private hasRoomFor(text: string): boolean {
    return this.keeper.memory.hasRoomForCall(this.principal, bytesOf(text));
  }

  /** Returns the message's position. */
  private append(text: string): number {
    const bytes = bytesOf(text);
    this.log.messages.push(text);
    this.unsentBytes += bytes;
    this.hold.grow(bytes);
    this.wake();
    return lastPosition(this.log);
  }

  private markSent(position: number): void {
    const { log, keeper } = this;
    for (; this.sent < position; this.sent++) {
      const bytes = bytesOf(log.messages[this.sent + 1 - log.first] as string);
      this.unsentBytes -= bytes;
      // The stream itself becomes history with its reply.
      this.countSent(bytes + (log.isOver && this.unsentBytes === 0 ? STREAM_BYTES : 0));
    }
    while (
      log.first <= this.sent &&
      ((this.sentBytes > MAX_BYTES && log.first < this.sent) || !keeper.makeRoom(this))
    ) {
      const bytes = bytesOf(log.messages.shift() as string);
      log.first++;
      this.countSent(-bytes);
      this.hold.grow(-bytes);
    }
    this.wake();
    if (log.isOver && this.unsentBytes === 0) keeper.onAllSent(this);
  }

  private countSent(bytes: number): void {
    this.sentBytes += bytes;
    this.keeper.history.add(this.principal, bytes);
  }

  private changed(): Promise<void> {
    return new Promise((resolve) => this.waiters.push(resolve));
  }

  private wake(): void {
    for (const resolve of this.waiters.splice(0)) resolve();
  }
}

function bytesOf(text: string): number {
  return textBytes(text) + ENTRY_BYTES;
}
