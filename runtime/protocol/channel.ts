import type { Principal } from "../api/context.ts";
import type { JsonRecord } from "../execute/call.ts";
import type { RequestSource } from "../execute/http-request.ts";
import type { CheckMirrored } from "../execute/operation.ts";
import type { RpcError } from "./errors.ts";
import type { Hold } from "./memory.ts";
import type { Peer } from "./peer.ts";
import type { Reply } from "./reply.ts";

/** All that decides which items a client sees. */
export interface Viewer {
  readonly principal: Principal | undefined;
  /** The HTTP request that brought the message, or that opened its WebSocket. */
  readonly http?: RequestSource;
  /** That of the URL at which the client reached the server, if it has one. */
  readonly query?: string | undefined;
  /** Another replica has found that the client may see what it asks for. */
  readonly isVetted?: boolean;
}

/** Where a message came from, and the way back. This is all that the protocol knows of a transport. */
export interface Channel extends Viewer {
  readonly peer: Peer;
  /** False if nothing but the reply can be carried. */
  readonly canSend: boolean;
  /** The revision that the transport names beside the message. */
  readonly declaredVersion?: string;
  /** For a member of a batch, whose text is counted once for all of them. */
  readonly batch?: { retain(): Hold };
  /** Sends a notification or a question ahead of the reply. False if it was dropped. */
  send(text: string): boolean;
  /** A promise while the reader is behind. It also resolves if the reader goes. */
  drained(): Promise<void> | undefined;
  /** Called exactly once for each message received: with no reply if nothing is owed. */
  reply: (reply: Reply | undefined, rpcError?: RpcError) => void;
  /** Throws an `RpcError` if what the transport says of a modern request differs from the request. */
  verify?(method: string, params: JsonRecord, version: string): void;
  /** The same for a tool's arguments, once the tool is known to be one that the client sees. */
  verifyArguments?(check: CheckMirrored, input: unknown): void;
  /** For a transport that can lose one reply's way without losing the peer. */
  whenLost?(listener: () => void): void;
  /** Closes the connection, if the client will come back for the rest. */
  disconnect?(): void;
}
