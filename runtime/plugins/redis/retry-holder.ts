// A modern retry that came to another replica: the side that has the call.

import type { Principal } from "../../api/context.ts";
import type { App } from "../../app/app.ts";
import type { Channel } from "../../protocol/channel.ts";
import { dispatch } from "../../protocol/dispatch.ts";
import type { RpcError } from "../../protocol/errors.ts";
import { parseMessage } from "../../protocol/parse.ts";
import { Peer } from "../../protocol/peer.ts";
import type { Reply } from "../../protocol/reply.ts";
import { BEHIND_BYTES } from "../../transports/outlet.ts";
import { ignore, type Mesh, packRpcError } from "./mesh.ts";
import type { Retry, Said } from "./retry-sender.ts";

/** With no pulse for this long, the other replica is gone, and the client with it. */
const LEASE_MS = 30_000;
/** As long as a direct client may take nothing. */
const DRAIN_MS = 60_000;
/** Redis drops a subscriber that stays 8 MiB behind. */
const MAX_UNREAD_BYTES = 4 * 1024 * 1024;

export function holdRetries(app: App, mesh: Mesh): void {
  const { server } = app;
  const channels = new Map<string, RelayedChannel>();
  app.lifecycle.waitWhile(() => channels.size > 0);
  mesh.on<Retry>("retry", (retry, text, from) => {
    const key = `${from} ${retry.id}`;
    const channel = new RelayedChannel(mesh, from, retry, () => channels.delete(key));
    channels.set(key, channel);
    // As any request, so the principal and the call are checked against those of the suspended call.
    dispatch(server, channel, parseMessage(text), text);
    return true;
  });
  mesh.on<number>("retryPulse", (id, _, from) => channels.get(`${from} ${id}`)?.lease.refresh() !== undefined);
  mesh.on<number>("retryLost", (id, _, from) => channels.get(`${from} ${id}`)?.peer.close());
}

class RelayedChannel implements Channel {
  readonly peer: Peer;
  readonly principal: Principal | undefined;
  readonly isVetted = true;
  readonly canSend: boolean;
  readonly lease = setTimeout(() => this.peer.close(), LEASE_MS);
  private readonly mesh: Mesh;
  private readonly sender: string;
  private readonly id: number;
  private readonly onEnd: () => void;
  private said = 0;
  private unread = 0;
  private draining: Promise<void> | undefined;

  constructor(mesh: Mesh, sender: string, { id, principal, isLocal, canSend }: Retry, onEnd: () => void) {
    this.mesh = mesh;
    this.sender = sender;
    this.id = id;
    this.onEnd = onEnd;
    this.peer = new Peer(isLocal);
    this.principal = principal;
    this.canSend = canSend;
  }

  send(text: string): boolean {
    if (!this.canSend || this.unread > MAX_UNREAD_BYTES) return false;
    this.say(text, { isReply: false });
    this.unread += text.length;
    if (this.unread > BEHIND_BYTES) this.draining ??= this.drain();
    return true;
  }

  drained(): Promise<void> | undefined {
    return this.draining;
  }

  reply(reply: Reply | undefined, rpcError?: RpcError): void {
    clearTimeout(this.lease);
    this.say(reply?.toString() ?? "", { isReply: true, fault: rpcError && packRpcError(rpcError) }).then(this.onEnd);
  }

  private async say(text: string, facts: Pick<Said, "isReply" | "fault">): Promise<void> {
    const said: Said = { id: this.id, index: this.said++, ...facts };
    if (!(await this.mesh.tell(this.sender, "retrySaid", said, text).catch(ignore))) this.peer.close();
  }

  private async drain(): Promise<void> {
    while (this.unread > BEHIND_BYTES) {
      const { unread } = this;
      await this.mesh.ask(this.sender, "retryDrain", this.id, "", DRAIN_MS).catch(() => this.peer.close());
      this.unread -= unread;
    }
    this.draining = undefined;
  }
}
