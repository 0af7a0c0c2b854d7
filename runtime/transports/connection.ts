import type { Principal } from "../api/context.ts";
import type { JsonRecord } from "../execute/call.ts";
import type { RequestSource } from "../execute/http-request.ts";
import { pushChanges } from "../protocol/changes.ts";
import type { Channel } from "../protocol/channel.ts";
import { dispatch } from "../protocol/dispatch.ts";
import { cancelled } from "../protocol/errors.ts";
import { MAX_BATCH, MAX_CALLS_PER_CONNECTION } from "../protocol/limits.ts";
import type { Hold } from "../protocol/memory.ts";
import { isOneWay, readCancellation } from "../protocol/one-way.ts";
import { parseMessage, scanMessage, Unreadable } from "../protocol/parse.ts";
import { Peer } from "../protocol/peer.ts";
import type { Reply } from "../protocol/reply.ts";
import { holdsScopes } from "../protocol/scopes.ts";
import type { Server } from "../protocol/server.ts";
import { type HttpExchange, queryOf } from "./http/exchange.ts";
import { BEHIND_BYTES } from "./outlet.ts";

/** What a two-way transport gives a connection. It frames each message in its own way. */
export interface Wire {
  readonly unreadBytes: number;
  readonly isFull: boolean;
  /** A message that is not urgent may wait for others, to be written with them. */
  writeMessage: (message: Reply, isUrgent: boolean) => void;
  drained(): Promise<void> | undefined;
  pause(): void;
  resume(): void;
}

/** Gathering more than this for one write gains nothing, and keeps the reader idle. */
export const FLUSH_LENGTH = 32 * 1024;
/** While memory is short, reading stops once more than this many requests wait. */
const FEW_WAITING = 8;

interface Waiting {
  channel: Channel;
  message: unknown;
  text: string;
  hold: Hold;
}

/** Answers and cancellations need no reply, and are what frees a saturated connection. */
export function skipsQueue(message: unknown): boolean {
  const messages = [message].flat();
  return loadOf(message) === messages.length && messages.every((each) => isOneWay(each) && each.jsonrpc === "2.0");
}

/** How many calls a message may start. A batch that is empty or too long is refused, as one. */
function loadOf(message: unknown): number {
  return (Array.isArray(message) && message.length <= MAX_BATCH && message.length) || 1;
}

/**
 * A client on a lasting, two-way transport, with back-pressure. When it has too many calls in flight or reads too
 * slowly, its requests wait in line. Reading goes on until that line is full, since the answers and cancellations
 * that would free it may come next.
 */
export class Connection implements Channel {
  readonly peer: Peer;
  readonly principal: Principal | undefined;
  readonly http: RequestSource | undefined;
  readonly query: string | undefined;
  readonly canSend = true;
  isPaused = false;
  private readonly server: Server;
  private readonly wire: Wire;
  private readonly stopPushing: () => void;
  private waiting: Waiting[] = [];
  private waitingLength = 0;
  private isAdvanceDue = false;
  private owed = 0;
  private onIdle: (() => void) | undefined;

  /** `http` is the request that opened it. With none, the client is local, and the owner. */
  constructor(server: Server, wire: Wire, http?: HttpExchange) {
    this.server = server;
    this.wire = wire;
    this.http = http;
    this.query = http && queryOf(http);
    this.principal = http ? http.principal : server.owner;
    this.peer = new Peer(http === undefined);
    this.peer.push = (text) => this.send(text);
    this.stopPushing = pushChanges(server, this.peer, this, this.peer.push);
  }

  get owesReplies(): boolean {
    return this.owed > 0;
  }

  receive(text: string, channel: Channel = this): void {
    const refusal = this.server.memory.refusalToRead(channel.principal, text);
    if (refusal === undefined) this.take(parseMessage(text), text, channel);
    else this.take(new Unreadable(refusal, scanMessage(text).id), "", channel);
  }

  take(message: unknown, text: string, channel: Channel = this): void {
    this.owed++;
    if (this.waiting.length === 0 && this.mayStart(message)) dispatch(this.server, channel, message, text);
    else this.takeWhileBusy(message, text, channel);
  }

  private takeWhileBusy(message: unknown, text: string, channel: Channel): void {
    if (skipsQueue(message)) {
      for (const each of [message].flat()) this.cancelWaiting(each as JsonRecord, channel.principal);
      dispatch(this.server, channel, message, text);
    } else {
      const { memory } = this.server;
      this.waiting.push({ channel, message, text, hold: memory.hold(channel.principal, memory.weigh(text)) });
      this.waitingLength += text.length;
      this.regulate();
    }
  }

  /** A channel on this connection for a message that came with its own credentials. */
  as(principal: Principal | undefined, http: RequestSource): Channel {
    return {
      peer: this.peer,
      principal,
      http,
      query: this.query,
      canSend: true,
      send: (text) => this.send(text),
      drained: () => this.drained(),
      reply: (text) => this.reply(text),
    };
  }

  send(text: string): boolean {
    if (this.wire.isFull) return false;
    this.wire.writeMessage(text, true);
    return true;
  }

  drained(): Promise<void> | undefined {
    return this.wire.drained();
  }

  reply(text: Reply | undefined): void {
    if (text !== undefined) this.wire.writeMessage(text, false);
    if (this.waiting.length > 0) this.advanceAfter(Promise.resolve());
    if (--this.owed === 0) this.onIdle?.();
  }

  /** The client will send no more, but may still read. `onIdle` is called when it is owed nothing. */
  endInput(onIdle: () => void): void {
    this.peer.endInput();
    if (this.owed === 0) onIdle();
    else this.onIdle = onIdle;
  }

  /** The client is gone. */
  close(): void {
    this.owed -= this.waiting.length;
    for (const waiting of this.waiting.splice(0)) this.stopHolding(waiting);
    this.stopPushing();
    this.peer.close();
  }

  private stopHolding({ text, hold }: Waiting): void {
    this.waitingLength -= text.length;
    hold.release();
  }

  private hasRoomFor(message: unknown): boolean {
    return this.peer.calls + loadOf(message) <= MAX_CALLS_PER_CONNECTION;
  }

  private mayStart(message: unknown): boolean {
    return this.hasRoomFor(message) && this.wire.unreadBytes <= BEHIND_BYTES;
  }

  private regulate(): void {
    const { settings, memory } = this.server;
    const isFull =
      this.waiting.length >= MAX_CALLS_PER_CONNECTION ||
      this.waitingLength > settings.maxMessage ||
      (this.waiting.length > FEW_WAITING && !memory.hasRoom(this.principal, 0));
    if (isFull !== this.isPaused) {
      this.isPaused = isFull;
      if (isFull) this.wire.pause();
      else this.wire.resume();
    }
    // With too many calls in flight, the next reply moves the line on instead.
    if (this.waiting[0] && this.hasRoomFor(this.waiting[0].message)) {
      this.advanceAfter(this.wire.drained() ?? Promise.resolve());
    }
  }

  private advanceAfter(ready: Promise<void>): void {
    if (this.isAdvanceDue) return;
    this.isAdvanceDue = true;
    ready.then(() => {
      while (this.waiting[0] && this.mayStart(this.waiting[0].message)) {
        const next = this.waiting.shift() as Waiting;
        this.stopHolding(next);
        dispatch(this.server, next.channel, next.message, next.text);
      }
      this.isAdvanceDue = false;
      this.regulate();
    });
  }

  private cancelWaiting(notification: JsonRecord, sender: Principal | undefined): void {
    const cancellation = readCancellation(notification);
    if (cancellation === undefined) return;
    this.waiting = this.waiting.filter((waiting) => {
      const id = (waiting.message as JsonRecord | null)?.id;
      // What a waiting request needs is not known yet, so its own token's scopes stand for that.
      if (!cancellation.names(id) || !holdsScopes(sender, waiting.channel.principal?.scopes)) return true;
      this.stopHolding(waiting);
      this.reply(cancellation.isAnswered ? cancelled().replyTo(id) : undefined);
      return false;
    });
  }
}
