import type { Principal } from "../../api/context.ts";
import type { Topics } from "../../protocol/bus.ts";
import { httpError, type RpcError } from "../../protocol/errors.ts";
import { Peer } from "../../protocol/peer.ts";
import { type Holder, Quota } from "../../protocol/quota.ts";
import { holdsScopes } from "../../protocol/scopes.ts";
import type { Server } from "../../protocol/server.ts";
import type { HttpExchange } from "../../transports/http/exchange.ts";
import { RecentSessions } from "./recent-sessions.ts";
import { type Handshake, readSessionId } from "./session-id.ts";

/** For one principal. */
const MAX_KEPT_SESSIONS = 10_000;
/** A principal with no more than these does not give one up while the table is full of others'. */
const FEW_SESSIONS = 100;
/** How many of the oldest sessions are looked at for one that can be forgotten. */
const EVICTION_TRIES = 8;

export function sessionEnded(): RpcError {
  return httpError(404, "The session is unknown or has ended. Initialize again.");
}

export class Session extends Peer {
  readonly id: string;
  readonly principalId: string | undefined;
  readonly issuedAt: number;
  /** Ends the stream of `GET /mcp`. */
  endStream: (() => void) | undefined;

  constructor(
    id: string,
    principalId: string | undefined,
    { revision, capabilities, clientInfo, issuedAt }: Handshake,
  ) {
    super(false);
    this.initialize(revision, capabilities);
    this.clientInfo = clientInfo;
    this.isInitialized = true;
    this.issuedAt = issuedAt;
    this.id = id;
    this.principalId = principalId;
  }

  get holder(): Holder {
    return this.principalId === undefined ? undefined : { id: this.principalId };
  }
}

/** Keeps sessions alike on every replica. */
export interface SessionRelay {
  /** The sessions in this replica's memory, by id. */
  readonly kept: Map<string, Session>;
  onRevived(session: Session): void;
  /** Resolves when the session has its subscriptions here, or Redis has failed. */
  onStream(session: Session): Promise<void>;
  /** Sees each POST first. Returns true if it answers the POST itself. */
  divert(session: Session, http: HttpExchange, message: unknown): boolean;
}

/** The sessions of legacy Streamable HTTP. One takes memory only while it is in use, and is revived from its id. */
export class Sessions {
  private readonly server: Server;
  readonly relay: SessionRelay | undefined;
  private readonly kept: Map<string, Session>;
  private readonly keptOf = new Map<string | undefined, Set<Session>>();
  private readonly quota = new Quota(MAX_KEPT_SESSIONS);
  private readonly ended = new RecentSessions<true>();

  constructor(server: Server, relay?: SessionRelay) {
    this.server = server;
    this.relay = relay;
    this.kept = relay?.kept ?? new Map();
    server.bus.subscribe("sessionEnded", (ending) => this.forget(ending));
  }

  find(id: string, principal: Principal | undefined): Session {
    const session = this.kept.get(id) ?? this.revive(id, principal);
    if (session === undefined || session.principalId !== principal?.id) throw sessionEnded();
    return session;
  }

  async end({ id }: Session, principal: Principal | undefined): Promise<void> {
    await this.server.bus.publish("sessionEnded", { id, principalId: principal?.id, scopes: principal?.scopes });
  }

  private revive(id: string, principal: Principal | undefined): Session | undefined {
    const handshake = readSessionId(this.server, id, principal);
    if (handshake === undefined || this.ended.get(id)) return undefined;
    const session = new Session(id, principal?.id, handshake);
    this.relay?.onRevived(session);
    this.makeRoom(principal);
    this.keep(session);
    return session;
  }

  private makeRoom(holder: Holder): void {
    const own = this.keptOf.get(holder?.id);
    let tries = 0;
    for (const session of own && own.size > FEW_SESSIONS ? own : this.kept.values()) {
      if (this.quota.admits(holder) || ++tries > EVICTION_TRIES) return;
      // Nothing else has its subscriptions, so its client must learn that they are gone.
      const isLossy = this.relay === undefined && session.subscriptions?.size;
      if (session.endStream || session.requests?.size) this.keep(this.drop(session));
      else if (isLossy) this.server.bus.deliver("sessionEnded", { id: session.id, principalId: session.principalId });
      else this.drop(session).subscriptions?.clear();
    }
  }

  private keep(session: Session): void {
    const { id, principalId, holder } = session;
    this.kept.set(id, session);
    this.keptOf.set(principalId, (this.keptOf.get(principalId) ?? new Set()).add(session));
    this.quota.add(holder, 1);
  }

  private drop(session: Session): Session {
    const { id, principalId, holder } = session;
    const own = this.keptOf.get(principalId);
    this.kept.delete(id);
    if (own?.delete(session) && own.size === 0) this.keptOf.delete(principalId);
    this.quota.add(holder, -1);
    return session;
  }

  private forget({ id, principalId, scopes = [] }: Topics["sessionEnded"]): void {
    const session = this.kept.get(id);
    if (session !== undefined) this.drop(session).subscriptions?.clear();
    // A call that this token could not have cancelled runs on, and is answered on its own request.
    for (const request of session?.requests ?? []) {
      if (holdsScopes({ scopes }, request.scopes)) request.cancel();
    }
    session?.endInput();
    session?.endStream?.();
    if (session !== undefined) session.endStream = undefined;
    this.ended.set(id, principalId, true);
  }
}
