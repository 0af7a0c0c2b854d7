import type { Settings } from "../transports/settings.ts";
import { ADDRESS, count, DURATION, HOSTS, ORIGINS, SIZE, SWITCH, text, type ValueKind } from "./flag-values.ts";

/** A flag's name, the setting that it gives, its value, its line of help, and the part that it needs. */
export type Flag = [name: string, setting: keyof Settings, value: ValueKind, help: string, part?: string];

export const FLAGS: Flag[] = [
  ["http", "http", ADDRESS, "serve HTTP instead of stdio (host 127.0.0.1)", "http"],
  ["allow-origin", "allowOrigin", ORIGINS, "let this web origin call", "http"],
  ["allow-host", "allowHost", HOSTS, "answer to this Host", "http"],
  ["allow-anonymous", "allowAnonymous", SWITCH, "serve the network with no authentication", "http"],
  ["tls-cert", "tlsCert", text("file"), "serve HTTPS with this certificate", "http"],
  ["tls-key", "tlsKey", text("file"), "and this key", "http"],
  ["unix", "unix", text("path"), "serve on a Unix socket instead of stdio", "unix"],
  ["jwt-issuer", "jwtIssuer", text("url"), "accept JWTs from this issuer", "jwt"],
  ["jwt-audience", "jwtAudience", text("url"), "made for this URL of the server", "jwt"],
  ["jwks-url", "jwksUrl", text("url"), "where the issuer's keys are", "jwt"],
  ["audit", "audit", text("file"), "record every call here", "audit"],
  ["redis", "redis", text("url"), "share state with other replicas", "redis"],
  ["event-payloads", "eventPayloads", SWITCH, "put arguments and results in events"],
  ["expose-errors", "exposeErrors", SWITCH, "send unexpected errors' messages over the network"],
  ["rate-limit", "rateLimit", count("n"), "tool calls a second for one principal"],
  ["timeout", "timeoutMs", DURATION, "for a call with no @timeout (10m)"],
  ["task-ttl", "taskTtlMs", DURATION, "to keep an ended task (1h)"],
  ["grace", "graceMs", DURATION, "for running calls at shutdown (10s)"],
  ["read-timeout", "readTimeoutMs", DURATION, "for a message to arrive whole (30s)"],
  ["workers", "workers", count("n"), "the size of each worker pool"],
  ["worker-memory", "workerMemory", count("MB"), "the heap limit of a worker"],
  ["worker-idle", "workerIdleMs", DURATION, "after which an idle worker stops (1m)"],
  ["max-message", "maxMessage", SIZE, "the message limit (16MiB)"],
];

export function variableOf(flag: string): string {
  return `NBMCP_${flag.toUpperCase().replaceAll("-", "_")}`;
}
