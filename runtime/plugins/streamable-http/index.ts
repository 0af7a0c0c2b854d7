// Streamable HTTP in both eras, which also serves plain JSON-RPC. MCP: basic/transports.

import type { App } from "../../app/app.ts";
import { type Plugin, servesHttp } from "../../app/plugin.ts";
import type { ServiceKey } from "../../app/services.ts";
import type { JsonRecord } from "../../execute/call.ts";
import { dispatch } from "../../protocol/dispatch.ts";
import { isModernMessage, unsupportedVersion } from "../../protocol/era.ts";
import { httpError } from "../../protocol/errors.ts";
import { isIdentifier, isRecord } from "../../protocol/json.ts";
import { parseMessage } from "../../protocol/parse.ts";
import { Peer } from "../../protocol/peer.ts";
import { findLegacyRevision, MODERN } from "../../protocol/revisions.ts";
import { acceptsStream } from "../../transports/http/event-stream.ts";
import type { HttpExchange } from "../../transports/http/exchange.ts";
import { readMessage, refuseRequest } from "../../transports/http/respond.ts";
import { SESSION_FLAGS } from "./flags.ts";
import { PostChannel, type Resumption } from "./post-channel.ts";
import { issueSessionId } from "./session-id.ts";
import { openSessionStream, type Reconnection } from "./session-stream.ts";
import { Session, type SessionRelay, Sessions } from "./sessions.ts";

const PATHS = ["/mcp", "/", "/jsonrpc"];
const NOT_A_MESSAGE: JsonRecord = {};

/** Keeps sessions alike on every replica. */
export const SESSION_RELAY: ServiceKey<SessionRelay> = { name: "session relay" };
export const RESUMPTION: ServiceKey<Resumption> = { name: "resumption of streams" };
export const RECONNECTION: ServiceKey<Reconnection> = { name: "reconnection of a session's stream" };
/** Sees each POST of a session, and throws if the session cannot go on. */
export const SESSION_CHECK: ServiceKey<(session: Session) => void> = { name: "check of a session" };

export const streamableHttp: Plugin = {
  name: "streamableHttp",
  flags: SESSION_FLAGS,
  uses: [SESSION_RELAY, RESUMPTION, RECONNECTION, SESSION_CHECK],
  isActive: servesHttp,
  setup,
};

interface Endpoint {
  app: App;
  sessions: Sessions;
  resumption: Resumption | undefined;
  reconnection: Reconnection | undefined;
  checkSession: ((session: Session) => void) | undefined;
  isStateless: boolean;
}

function setup(app: App): void {
  const sessions = new Sessions(app.server, app.find(SESSION_RELAY));
  const endpoint: Endpoint = {
    app,
    sessions,
    resumption: app.find(RESUMPTION),
    reconnection: app.find(RECONNECTION),
    checkSession: app.find(SESSION_CHECK),
    ...app.read(SESSION_FLAGS),
  };
  const handlePost = (http: HttpExchange, text: string): void => post(endpoint, http, text);
  for (const path of PATHS) {
    app.route("POST", path, (http) => readMessage(http, app.site, handlePost));
    if (app.platform.keepsState) app.route("GET", path, (http) => get(endpoint, http));
    app.route("DELETE", path, (http) => {
      sessions.end(requireSession(endpoint, http), http.principal).then(() => http.respond(204));
    });
  }
}

function post(endpoint: Endpoint, http: HttpExchange, text: string): void {
  const { app, sessions, resumption, isStateless } = endpoint;
  const parsed = parseMessage(text);
  const message = isRecord(parsed) ? parsed : NOT_A_MESSAGE;
  const version = http.header("mcp-protocol-version");
  const isModern = isModernMessage(message, version);
  const isHandshake = !isModern && message.method === "initialize";
  let peer: Peer;
  try {
    peer = isModern || isHandshake ? new Peer(false) : legacyPeer(endpoint, http, version);
    if (peer instanceof Session) endpoint.checkSession?.(peer);
  } catch (thrown) {
    refuseRequest(http, app.site, thrown, message.id);
    return;
  }
  if (peer instanceof Session && sessions.relay?.divert(peer, http, parsed)) return;
  const channel = new PostChannel(app, http, {
    peer,
    declaredVersion: version,
    requestId: message.method !== undefined && isIdentifier(message.id) ? message.id : undefined,
    resumption: peer instanceof Session ? resumption : undefined,
  });
  const beginsSession = isHandshake && !isStateless;
  peer.isLone = !(beginsSession || peer instanceof Session);
  if (beginsSession)
    channel.beforeResult = () =>
      http.setResponseHeader("Mcp-Session-Id", issueSessionId(app.server, peer, http.principal));
  dispatch(app.server, channel, parsed, text);
  // A handshake's headers wait for its result, and a notification has no response to wait for.
  if (!beginsSession && (message.id !== undefined || Array.isArray(parsed))) channel.limitSilence();
}

function legacyPeer({ sessions, isStateless }: Endpoint, http: HttpExchange, version: string | undefined): Peer {
  const revision = findLegacyRevision(version);
  if (version !== undefined && revision === undefined) throw unsupportedVersion(version);
  const id = http.header("mcp-session-id");
  if (id !== undefined && !isStateless) return sessions.find(id, http.principal);
  const peer = new Peer(false);
  if (revision !== undefined) peer.revision = revision;
  return peer;
}

function requireSession(endpoint: Endpoint, http: HttpExchange): Session {
  const version = http.header("mcp-protocol-version");
  const peer = version === MODERN.version ? undefined : legacyPeer(endpoint, http, version);
  if (peer instanceof Session) return peer;
  http.setResponseHeader("Allow", "POST");
  throw httpError(405, "Without a session, this path takes only POST.");
}

function get(endpoint: Endpoint, http: HttpExchange): void {
  const session = requireSession(endpoint, http);
  if (!acceptsStream(http)) throw httpError(406, "This is a stream: it needs Accept: text/event-stream.");
  const lastEventId = http.header("last-event-id");
  if (lastEventId === undefined || !endpoint.resumption?.resume(session, http, lastEventId)) {
    openSessionStream(endpoint.app.server, session, http, endpoint.sessions.relay, endpoint.reconnection);
  }
}
