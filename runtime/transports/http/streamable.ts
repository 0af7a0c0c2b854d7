// Streamable HTTP in both eras, which also serves plain JSON-RPC.

import type { JsonRecord } from "../../execute/call.ts";
import { dispatch } from "../../protocol/dispatch.ts";
import { isModernMessage, unsupportedVersion } from "../../protocol/era.ts";
import { refusal } from "../../protocol/faults.ts";
import { isRecord } from "../../protocol/json.ts";
import { pushChanges } from "../../protocol/methods/changes.ts";
import { parseMessage } from "../../protocol/parse.ts";
import { Peer } from "../../protocol/peer.ts";
import { findLegacyRevision, MODERN } from "../../protocol/revisions.ts";
import type { Host } from "../host.ts";
import { acceptsStream, openLastingStream } from "./event-stream.ts";
import type { Http } from "./http.ts";
import { PostChannel } from "./post-channel.ts";
import { readMessage, refuseRequest } from "./respond.ts";
import { Session, Sessions } from "./sessions.ts";

const PATHS = ["/mcp", "/", "/jsonrpc"];
const NOT_A_MESSAGE: JsonRecord = {};

/** `keepsStreams` is false where nothing lasts beyond a request, which leaves GET without a use. */
export function serveStreamable(host: Host, keepsStreams: boolean): Sessions {
  const { site } = host;
  const sessions = new Sessions(host.server, site.sessionRelay);
  const handlePost = (http: Http, text: string): void => post(host, sessions, http, text);
  for (const path of PATHS) {
    site.route("POST", path, (http) => readMessage(http, host, handlePost));
    if (keepsStreams) site.route("GET", path, (http) => openSessionStream(host, requireSession(sessions, http), http));
    site.route("DELETE", path, (http) => {
      sessions.end(requireSession(sessions, http)).then(() => http.respond(204));
    });
  }
  return sessions;
}

function post(host: Host, sessions: Sessions, http: Http, text: string): void {
  const parsed = parseMessage(text);
  const message = isRecord(parsed) ? parsed : NOT_A_MESSAGE;
  const version = http.header("mcp-protocol-version");
  const isModern = isModernMessage(message, version);
  const isHandshake = !isModern && message.method === "initialize";
  let peer: Peer;
  try {
    peer = isModern || isHandshake ? new Peer(false) : legacyPeer(sessions, http, version);
  } catch (thrown) {
    refuseRequest(http, host, thrown, message.id);
    return;
  }
  if (peer instanceof Session && host.site.sessionRelay?.divert(peer, http, parsed)) return;
  const channel = new PostChannel(host, http, peer, version, message.id !== undefined && message.method !== undefined);
  if (isHandshake)
    channel.beforeResult = () => http.setResponseHeader("Mcp-Session-Id", sessions.issue(peer, http.principal));
  dispatch(host.server, channel, parsed, text);
}

function legacyPeer(sessions: Sessions, http: Http, version: string | undefined): Peer {
  const revision = findLegacyRevision(version);
  if (version !== undefined && revision === undefined) throw unsupportedVersion(version);
  const id = http.header("mcp-session-id");
  if (id !== undefined) return sessions.find(id, http.principal);
  const peer = new Peer(false);
  if (revision !== undefined) peer.revision = revision;
  return peer;
}

function requireSession(sessions: Sessions, http: Http): Session {
  const version = http.header("mcp-protocol-version");
  if (version === MODERN.version || http.header("mcp-session-id") === undefined) {
    http.setResponseHeader("Allow", "POST");
    throw refusal(405, "Without a session, this path takes only POST.");
  }
  return legacyPeer(sessions, http, version) as Session;
}

function openSessionStream({ server, site }: Host, session: Session, http: Http): void {
  if (!acceptsStream(http)) throw refusal(406, "This is a stream: it needs Accept: text/event-stream.");
  const stream = openLastingStream(server, http);
  const end = (): void => stream.end();
  const push = (text: string): boolean => stream.writeOrDrop(text);
  // Each message goes on one stream, and a client that reconnects may leave a dead one behind.
  session.endStream?.();
  session.endStream = end;
  session.push = push;
  const stopPushing = pushChanges(server, session, push);
  http.onClose(() => {
    stopPushing();
    if (session.endStream !== end) return;
    session.endStream = undefined;
    session.push = undefined;
  });
  site.sessionRelay?.onStream(session);
}
