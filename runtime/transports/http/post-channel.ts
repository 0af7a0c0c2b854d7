import type { Principal } from "../../api/context.ts";
import type { JsonRecord } from "../../execute/call.ts";
import type { Channel } from "../../protocol/channel.ts";
import type { Fault } from "../../protocol/faults.ts";
import type { Peer } from "../../protocol/peer.ts";
import type { Host } from "../host.ts";
import { acceptsStream, EventStream } from "./event-stream.ts";
import { type Http, JSON_TYPE } from "./http.ts";
import { verifyHeaders } from "./mirrored-headers.ts";
import { respondWithFault } from "./respond.ts";

/** The response to one POST: JSON, unless something has to go out ahead of the reply. */
export class PostChannel implements Channel {
  readonly peer: Peer;
  readonly principal: Principal | undefined;
  readonly declaredVersion: string | undefined;
  /** Called before a successful reply, while headers can still be set. */
  beforeResult: (() => void) | undefined;
  private readonly host: Host;
  private readonly http: Http;
  private readonly isRequest: boolean;
  private eventStream: EventStream | undefined;

  constructor(host: Host, http: Http, peer: Peer, declaredVersion: string | undefined, isRequest: boolean) {
    this.host = host;
    this.http = http;
    this.peer = peer;
    this.principal = http.principal;
    this.declaredVersion = declaredVersion;
    this.isRequest = isRequest;
  }

  get canSend(): boolean {
    return acceptsStream(this.http);
  }

  send(text: string): boolean {
    if (this.eventStream === undefined && (this.http.isClosed || !this.canSend)) return false;
    this.eventStream ??= new EventStream(this.http);
    return this.eventStream.offer(text);
  }

  drained(): Promise<void> | undefined {
    return this.eventStream?.drained();
  }

  reply(text: string | undefined, fault?: Fault): void {
    const { http, eventStream } = this;
    if (eventStream !== undefined) {
      if (text !== undefined) eventStream.write(text);
      eventStream.end();
    } else if (fault !== undefined) {
      respondWithFault(http, this.host, fault, text);
    } else if (text !== undefined) {
      this.beforeResult?.();
      http.respond(200, text, JSON_TYPE);
    } else if (this.isRequest && this.canSend && !http.isClosed) {
      // A cancelled request gets no answer, and an empty stream is the way to give none.
      http.openStream().end();
    } else {
      http.respond(202);
    }
  }

  verify(method: string, params: JsonRecord, version: string): void {
    verifyHeaders(this.host.server, this.http, method, params, version);
  }

  whenLost(listener: () => void): void {
    this.http.onClose(listener);
  }
}
