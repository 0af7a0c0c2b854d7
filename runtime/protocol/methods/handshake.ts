import type { JsonRecord } from "../../execute/call.ts";
import type { ListName } from "../../execute/program.ts";
import { readLogLevel } from "../era.ts";
import type { Exchange } from "../exchange.ts";
import { invalidParams } from "../faults.ts";
import { isRecord, membersOf } from "../json.ts";
import { findLegacyRevision, NEWEST_LEGACY, VERSIONS } from "../revisions.ts";
import type { Server } from "../server.ts";
import { cacheHints, visibleItems } from "./lists.ts";

export function serveHandshake(server: Server): void {
  server.capabilities.logging = {};
  server.handle("initialize", initialize);
  server.handle("server/discover", (exchange) => {
    const { capabilities, program } = server;
    const members = membersOf({ supportedVersions: VERSIONS, capabilities, instructions: program.instructions });
    exchange.result(`${members},${cacheHints("public")}`);
  });
  server.handle("ping", (exchange) => exchange.result(""));
  server.handle("logging/setLevel", (exchange) => {
    exchange.channel.peer.logLevel = readLogLevel(exchange.params.level);
    exchange.result("");
  });
}

function initialize(exchange: Exchange): void {
  const { server, channel, params } = exchange;
  const { name, version, instructions, lists } = server.program;
  // Plain JSON-RPC clients send no parameters at all.
  const { protocolVersion = NEWEST_LEGACY.version, capabilities = {} } = params;
  if (typeof protocolVersion !== "string" || !isRecord(capabilities)) {
    throw invalidParams('"protocolVersion" must be a string, and "capabilities" an object.');
  }
  const revision = findLegacyRevision(protocolVersion) ?? NEWEST_LEGACY;
  channel.peer.greet(revision, capabilities);
  const { completions, extensions: _modernOnly, ...common } = server.capabilities;
  const summarize = (list: ListName): JsonRecord[] =>
    visibleItems(lists[list], exchange.principal).map((item) => ({
      name: item.name,
      description: item.description ?? "",
    }));
  exchange.result(
    membersOf({
      protocolVersion: revision.version,
      capabilities: { ...common, completions: revision.hasMarch2025Fields ? completions : undefined },
      serverInfo: { name, version },
      instructions,
      resources: summarize("resources"),
      prompts: summarize("prompts"),
    }),
  );
}
