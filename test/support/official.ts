// The official clients: 2.x pinned to 2026-07-28, and 1.x.

import { Client as ModernClient, StreamableHTTPClientTransport as ModernHttp } from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernStdio } from "@modelcontextprotocol/client/stdio";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as LegacyStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as LegacyHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { onCleanUp } from "./clean-up.ts";
import { type LaunchOptions, NO_CODE_GENERATION } from "./process.ts";
import { MODERN } from "./wire-client.ts";

export const ERAS = ["modern", "legacy"] as const;
export type Era = (typeof ERAS)[number];

/** A client that is not connected yet, so that handlers can be set. It is closed after the test file. */
export function officialClient(era: Era, capabilities: object = {}): any {
  const info = { name: "test", version: "1" };
  const client =
    era === "modern"
      ? new ModernClient(info, { capabilities, versionNegotiation: { mode: { pin: MODERN } } })
      : new LegacyClient(info, { capabilities });
  onCleanUp(() => client.close());
  return client;
}

export function officialStdio(era: Era, file: string, { args = [], env, node = process.execPath }: LaunchOptions = {}) {
  const parameters = { command: node, args: [NO_CODE_GENERATION, file, ...args], env, stderr: "ignore" as const };
  return era === "modern" ? new ModernStdio(parameters) : new LegacyStdio(parameters);
}

export function officialHttp(era: Era, url: string, options?: any) {
  return era === "modern" ? new ModernHttp(new URL(url), options) : new LegacyHttp(new URL(url), options);
}

/** Connects to a URL over HTTP, or starts a server.js on stdio. */
export async function connectOfficial(era: Era, target: string, options?: LaunchOptions) {
  const client = officialClient(era);
  await client.connect(/^https?:/.test(target) ? officialHttp(era, target) : officialStdio(era, target, options));
  return client;
}
