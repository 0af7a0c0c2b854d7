import type { Server as HttpServer } from "node:http";
import type { Grant, Route } from "./http.ts";
import type { SessionRelay } from "./sessions.ts";

export interface Endpoint {
  methods: Map<string, Route>;
  /** Whether it is served without a token. */
  isPublic?: boolean;
}

/** Finds what a bearer token is worth: undefined if nothing. It throws to give a reason, or if it cannot tell. */
export type Authenticator = (token: string) => Grant | undefined | Promise<Grant | undefined>;

/** The HTTP side of a server, as its parts put it together. */
export class Site {
  readonly endpoints = new Map<string, Endpoint>();
  /** Host names that are served beside those of `--allow-host`. */
  readonly hostNames: string[] = [];
  /** Parameters for every `WWW-Authenticate` challenge. */
  readonly challenge: Record<string, string> = {};
  /** Absent if callers are anonymous. */
  verifyToken: Authenticator | undefined;
  /** Set by the JWT part, and used by `verifyToken`. */
  verifyJwt: Authenticator | undefined;
  /** How many requests were answered with 401. */
  unauthorized = 0;
  /** Set where replicas share their sessions. */
  sessionRelay: SessionRelay | undefined;
  /** Set by the WebSocket part. */
  takeUpgrades: ((listener: HttpServer, route: Route) => void) | undefined;

  route(method: string, path: string, route: Route, access?: Pick<Endpoint, "isPublic">): void {
    const endpoint: Endpoint = this.endpoints.get(path) ?? { methods: new Map(), ...access };
    endpoint.methods.set(method, route);
    this.endpoints.set(path, endpoint);
  }
}
