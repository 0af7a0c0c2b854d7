import { faultFor } from "../../protocol/dispatch.ts";
import { type Fault, messageTooLarge } from "../../protocol/faults.ts";
import { outlineOf } from "../../protocol/outline.ts";
import type { Host } from "../host.ts";
import { type Http, JSON_TYPE } from "./http.ts";
import type { Site } from "./site.ts";

/** What comes before a token in the Authorization header. */
export const BEARER = /^Bearer +(?=\S)/i;

export function setChallenge(http: Http, site: Site, parameters: Record<string, string | undefined>): void {
  const pairs = Object.entries({ ...site.challenge, ...parameters })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  http.setResponseHeader("WWW-Authenticate", `Bearer ${pairs.join(", ") || 'realm="mcp"'}`);
}

/** Sends a fault's status and headers. `text` is absent where a notification was refused. */
export function respondWithFault(http: Http, { site, server }: Host, fault: Fault, text: string | undefined): void {
  if (fault.status === 429 || fault.status === 503) http.setResponseHeader("Retry-After", "1");
  if (server.isDraining) http.setResponseHeader("Connection", "close");
  if (fault.status === 401) {
    site.unauthorized++;
    setChallenge(http, site, { error: BEARER.test(http.header("authorization") ?? "") ? "invalid_token" : undefined });
  }
  if (fault.neededScopes)
    setChallenge(http, site, { error: "insufficient_scope", scope: fault.neededScopes.join(" ") });
  http.respond(text === undefined && fault.status === 200 ? 202 : fault.status, text, JSON_TYPE);
}

/** Answers with what a route threw. */
export function refuseRequest(http: Http, host: Host, thrown: unknown, id?: unknown): void {
  const fault = faultFor(host.server, thrown);
  respondWithFault(http, host, fault, fault.replyTo(id));
}

/** Reads a body within the message limit, and answers with whatever `handle` throws. */
export function readMessage(http: Http, host: Host, handle: (http: Http, text: string) => void): void {
  const { maxMessage } = host.settings;
  http.readBody(maxMessage, (text, beginning = "") => {
    try {
      if (text === undefined) refuseRequest(http, host, messageTooLarge(maxMessage), outlineOf(beginning).id);
      else handle(http, text);
    } catch (thrown) {
      refuseRequest(http, host, thrown);
    }
  });
}
