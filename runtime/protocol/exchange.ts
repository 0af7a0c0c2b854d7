import type { ClientCapability, ClientInfo, Principal } from "../api/context.ts";
import type { JsonRecord } from "../execute/call.ts";
import type { RequestSource } from "../execute/http-request.ts";
import type { Outcome, Piece, TextOutcome } from "../values/contract.ts";
import { asText } from "../values/outcome.ts";
import type { Channel } from "./channel.ts";
import type { ClientState, Recipient, RequestSpan, Work } from "./contracts.ts";
import { downgradeMembers } from "./downgrade.ts";
import { cancelled, noRoomForReply, type RpcError, shortOfMemory } from "./errors.ts";
import { LinkedList, type ListNode } from "./linked-list.ts";
import { type Hold, type MemoryAccount, SMALL_BYTES } from "./memory.ts";
import { hasCapability, type OpenRequest } from "./peer.ts";
import { EncodedReply, type Reply } from "./reply.ts";
import { modernEnding, type Revision } from "./revisions.ts";

/** These run the user's code, but may not answer `input_required`. MCP 2026-07-28: basic/patterns/mrtr. */
const CANNOT_ASK = ["completion/complete", "resources/list"];

/** What a request needs of its server. */
export interface Responder {
  /** The `_meta` member that every modern result carries. */
  readonly infoMember: string;
  /** The `modernEnding` of nearly every result. */
  readonly usualEnding: string;
  readonly memory: MemoryAccount;
}

/** What an open request and its call take beside the message. */
export const REQUEST_BYTES = 2048;

/** One request, until its reply. */
export class Exchange implements Recipient, OpenRequest {
  // What the constructor sets is only declared, or every call would set it twice.
  declare private readonly server: Responder;
  declare readonly channel: Channel;
  /** Undefined for a call made as a notification, whose reply goes nowhere. */
  declare readonly id: string | number | undefined;
  declare readonly method: string;
  declare readonly params: JsonRecord;
  declare readonly meta: JsonRecord | undefined;
  declare readonly client: ClientState;
  /** The message or its batch as it came, which user code cannot have changed. */
  declare readonly text: string;
  /** Gives a call's result the form that this method has. */
  reshape: ((outcome: TextOutcome) => TextOutcome) | undefined;
  /** Whether a lost connection ends the work. Legacy clients cancel by message instead. */
  declare endsWithChannel: boolean;
  /** Those that its call needs. Each message of a session comes with its own token, which may have fewer. */
  scopes: string[] | undefined;
  /** Set only if the request is traced. */
  declare span: RequestSpan | undefined;
  isOpen = true;
  private work: Work | undefined;
  private listed: ListNode<OpenRequest> | undefined;
  private load = 0;
  /** For the message, from the moment that anything keeps it beyond its turn. */
  private hold: Hold | undefined;

  constructor(
    server: Responder,
    channel: Channel,
    id: string | number | undefined,
    method: string,
    params: JsonRecord,
    client: ClientState,
    text: string,
  ) {
    this.server = server;
    this.channel = channel;
    this.id = id;
    this.method = method;
    this.params = params;
    this.meta = params._meta as JsonRecord | undefined;
    this.client = client;
    this.text = text;
    this.endsWithChannel = client.revision.isModern;
  }

  get revision(): Revision {
    return this.client.revision;
  }

  get principal(): Principal | undefined {
    return this.channel.principal;
  }

  get http(): RequestSource | undefined {
    return this.channel.http;
  }

  /** What the handshake said. A modern request names its client in its `_meta` instead. */
  get clientInfo(): ClientInfo | undefined {
    return this.channel.peer.clientInfo;
  }

  get isLocal(): boolean {
    return this.channel.peer.isLocal;
  }

  get forbidsQuestions(): boolean {
    return this.client.revision.isModern && CANNOT_ASK.includes(this.method);
  }

  can(capability: ClientCapability): boolean {
    const { revision, capabilities } = this.client;
    const hasWayToAsk = revision.isModern
      ? !this.forbidsQuestions
      : this.channel.canSend || this.channel.peer.push !== undefined;
    return hasWayToAsk && hasCapability(capabilities, capability, revision);
  }

  /** `load` is what the work counts toward its connection's calls in flight. It takes the place of earlier work. */
  await(work: Work, load = 1): void {
    const { peer } = this.channel;
    this.work = work;
    peer.calls += load - this.load;
    this.load = load;
    this.hold ??= this.holdMessage();
    peer.requests ??= new LinkedList();
    this.listed ??= peer.requests.add(this);
    if (this.endsWithChannel) this.channel.whenLost?.(this.cancel.bind(this, false));
  }

  retain(): Hold {
    this.hold ??= this.holdMessage();
    return this.hold.retain();
  }

  cancel(isAnswered = false): void {
    if (this.isOpen) this.work?.cancel(isAnswered ? cancelled() : undefined);
  }

  /** Sends a notification or a question about this request, unless it has its reply. */
  send(text: string): boolean {
    return this.isOpen && this.id !== undefined && this.hasRoomToSend(text) && this.channel.send(text);
  }

  succeed(given: Outcome): void {
    const { revision } = this.client;
    if (given.encoded !== undefined && this.reshape === undefined && (revision.hasIcons || given.isBare)) {
      const { members, structured } = given.encoded;
      const pieces =
        structured && revision.hasJune2025Fields ? [...members, ',"structuredContent":', ...structured] : members;
      this.result(given.isError ? [...pieces, ',"isError":true'] : pieces, given.meta);
      return;
    }
    const outcome = this.reshape === undefined ? asText(given) : this.reshape(asText(given));
    let { members } = outcome;
    if (!revision.hasIcons && !outcome.isBare) members = downgradeMembers(members, revision);
    if (revision.hasJune2025Fields && outcome.structured !== undefined)
      members += `,"structuredContent":${outcome.structured}`;
    if (outcome.isError) members += ',"isError":true';
    this.result(members, outcome.meta);
  }

  /** Answers with a result that has these members, and these members in its `_meta`. */
  result(members: string | Piece[], meta?: string, resultType?: string): void {
    const { id, server } = this;
    let ending = meta ? `,"_meta":{${meta}}}}` : "}}";
    if (this.client.revision.isModern) {
      ending = meta || resultType ? modernEnding(server.infoMember, meta, resultType) : server.usualEnding;
      if (members === "") ending = ending.slice(1);
    }
    const idText = typeof id === "number" ? id : JSON.stringify(id);
    const head = `{"jsonrpc":"2.0","id":${idText},"result":{`;
    if (typeof members === "string") this.reply(head + members + ending);
    else this.reply(new EncodedReply([head, ...members, ending]));
  }

  fail(rpcError: RpcError | undefined): void {
    this.reply(rpcError?.replyTo(this.id), rpcError);
  }

  reply(text: Reply | undefined, rpcError?: RpcError): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    if (this.listed !== undefined) {
      this.channel.peer.calls -= this.load;
      this.channel.peer.requests?.remove(this.listed);
    }
    this.hold?.release();
    if (this.id === undefined || text === undefined || this.hasRoomToSend(text)) {
      this.span?.end(rpcError);
      this.channel.reply(this.id === undefined ? undefined : text, rpcError);
      return;
    }
    const refusal = this.method === "tools/call" ? noRoomForReply() : shortOfMemory();
    this.span?.end(refusal);
    this.channel.reply(refusal.replyTo(this.id), refusal);
  }

  private hasRoomToSend(text: Reply): boolean {
    return text.length <= SMALL_BYTES || this.server.memory.hasRoomToSend(this.principal, this.isLocal, text.length);
  }

  private holdMessage(): Hold {
    const { memory } = this.server;
    const shared = this.channel.batch?.retain();
    shared?.grow(REQUEST_BYTES);
    return shared ?? memory.hold(this.principal, REQUEST_BYTES + memory.weigh(this.text));
  }
}
