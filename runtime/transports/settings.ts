import type { ServerSettings } from "../protocol/contracts.ts";

export interface HttpAddress {
  host: string;
  port: number;
}

/** A running server's settings, from its flags and its environment. */
export interface Settings extends ServerSettings {
  http?: HttpAddress;
  allowOrigin: string[];
  allowHost: string[];
  allowAnonymous: boolean;
  tlsCert?: string;
  tlsKey?: string;
  unix?: string;
  token?: string;
  jwtIssuer?: string;
  jwtAudience?: string;
  jwksUrl?: string;
  audit?: string;
  redis?: string;
  eventPayloads: boolean;
  rateLimit?: number;
  workers?: number;
  workerMemory?: number;
  workerIdleMs?: number;
  taskTtlMs?: number;
  graceMs: number;
  readTimeoutMs: number;
}

export function usesStdio({ http, unix }: Settings): boolean {
  return http === undefined && unix === undefined;
}
