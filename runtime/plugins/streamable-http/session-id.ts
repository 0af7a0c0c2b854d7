// A session id holds all that its handshake settled, so it is good after a restart and on any replica. It grants
// nothing: one that is made up only names a new session of its maker's own. So its digest needs no secret key.

import type { ClientInfo, Principal } from "../../api/context.ts";
import type { JsonRecord } from "../../execute/call.ts";
import { CAPABILITIES, declareCapabilities } from "../../execute/capabilities.ts";
import { hash } from "../../execute/hash.ts";
import { randomToken } from "../../protocol/json.ts";
import { hasCapability, type Peer, readClientInfo } from "../../protocol/peer.ts";
import { findLegacyRevision, PLAIN, type Revision } from "../../protocol/revisions.ts";
import type { Server } from "../../protocol/server.ts";
import { fromBase64, standardBase64, toBase64 } from "../../values/base64.ts";

/**
 * The revision, a digit for each capability, a random part, the time, the client's name and version if it gave them,
 * and a digest of these and the principal.
 */
const SESSION_ID =
  /^((\d{4}-\d\d-\d\d|plain)\.([01]{3,})\.[\da-f]{32}(?:\.([\da-z]{1,10})(?:\.([\w-]{0,420})\.([\w-]{0,220}))?)?)\.([\da-f]+)$/;
const DIGEST_LENGTH = 32;

export interface Handshake {
  revision: Revision;
  capabilities: JsonRecord;
  clientInfo: ClientInfo | undefined;
  /** In milliseconds, or 0 if the id does not say. */
  issuedAt: number;
}

/** Makes the id for a peer that has just been greeted. */
export function issueSessionId(server: Server, peer: Peer, principal: Principal | undefined): string {
  const { revision, capabilities, clientInfo } = peer;
  const digits = CAPABILITIES.map((name) => Number(hasCapability(capabilities, name, revision))).join("");
  const client = clientInfo ? `.${toBase64Url(clientInfo.name)}.${toBase64Url(clientInfo.version)}` : "";
  const body = `${revision.isPlain ? "plain" : revision.version}.${digits}.${randomToken()}.${Date.now().toString(36)}${client}`;
  return `${body}.${digestOf(server, body, principal)}`;
}

/** Undefined unless the id is whole, and this principal's. */
export function readSessionId(server: Server, id: string, principal: Principal | undefined): Handshake | undefined {
  const [, body = "", version, digits = "", time, name, clientVersion = "", given] = SESSION_ID.exec(id) ?? [];
  const revision = version === "plain" ? PLAIN : findLegacyRevision(version);
  // Redis may hold subscriptions under ids with no time, whose digest is a weaker one. No session is given such an id.
  const digest = time === undefined ? hash(binding(body, principal)) : digestOf(server, body, principal);
  if (revision === undefined || given !== digest) return undefined;
  const declared = CAPABILITIES.filter((_, index) => digits[index] === "1");
  const capabilities = declareCapabilities(declared);
  const clientInfo =
    name === undefined
      ? undefined
      : readClientInfo({ name: fromBase64Url(name), version: fromBase64Url(clientVersion) });
  return { revision, capabilities, clientInfo, issuedAt: Number.parseInt(time ?? "0", 36) };
}

function toBase64Url(text: string): string {
  return toBase64(new TextEncoder().encode(text)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64Url(text: string): string {
  // No bytes are written as such a length, and `atob` would throw.
  return text.length % 4 === 1 ? "" : new TextDecoder().decode(fromBase64(standardBase64(text) as string));
}

function binding(body: string, principal: Principal | undefined): string {
  return JSON.stringify([body, principal?.id]);
}

/** An anonymous id is bound to nobody, so it needs only a checksum. That is shorter, and never passes for a digest. */
function digestOf(server: Server, body: string, principal: Principal | undefined): string {
  const text = binding(body, principal);
  return principal === undefined ? hash(text) : server.sha256(text).slice(0, DIGEST_LENGTH);
}
