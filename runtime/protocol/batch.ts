import type { Channel } from "./channel.ts";
import { noRoomForReply, type RpcError, replyWithheld } from "./errors.ts";
import { type Hold, SMALL_BYTES } from "./memory.ts";
import type { Server } from "./server.ts";
import { textBytes } from "./weight.ts";

/** Gathers the replies to a batch into one message, in the order of the requests. */
export class Batch {
  private readonly channel: Channel;
  private readonly replies: (string | undefined)[] = [];
  private readonly server: Server;
  private readonly text: string;
  /** Why each request of the batch is refused, if all are. It gives an HTTP response its status. */
  private readonly rpcError: RpcError | undefined;
  private owed: number;
  private bytes = 2;
  /** For the replies so far. */
  private readonly gathered: Hold;
  /** For the message, once a member outlasts its turn. */
  private hold: Hold | undefined;

  constructor(server: Server, channel: Channel, size: number, text: string, rpcError: RpcError | undefined) {
    this.channel = channel;
    this.owed = size;
    this.server = server;
    this.text = text;
    this.gathered = server.memory.hold(channel.principal);
    this.rpcError = rpcError;
  }

  /** The channel of one message of the batch. */
  member(index: number, id: unknown): Channel {
    const { channel } = this;
    return {
      peer: channel.peer,
      principal: channel.principal,
      http: channel.http,
      query: channel.query,
      canSend: channel.canSend,
      batch: this,
      send: (text) => channel.send(text),
      drained: () => channel.drained(),
      whenLost: (listener) => channel.whenLost?.(listener),
      reply: (reply) => this.add(index, reply && this.fitted(reply.toString(), id)),
    };
  }

  retain(): Hold {
    const { memory } = this.server;
    this.hold ??= memory.hold(this.channel.principal, memory.weigh(this.text));
    return this.hold.retain();
  }

  private fitted(text: string, id: unknown): string {
    const bytes = new TextEncoder().encode(text).length + 1;
    const { maxMessage } = this.server.settings;
    if (this.bytes + bytes > maxMessage) {
      return replyWithheld(`The batch's replies are over the message limit of ${maxMessage} bytes.`).replyTo(id);
    }
    if (this.bytes + bytes <= SMALL_BYTES) this.gathered.grow(textBytes(text));
    else if (!this.gathered.tryGrow(textBytes(text))) return noRoomForReply().replyTo(id);
    this.bytes += bytes;
    return text;
  }

  private add(index: number, text: string | undefined): void {
    this.replies[index] = text;
    if (--this.owed > 0) return;
    const replies = this.replies.splice(0).filter(Boolean);
    this.gathered.release();
    this.hold?.release();
    this.channel.reply(replies.length > 0 ? `[${replies.join(",")}]` : undefined, this.rpcError);
  }
}
