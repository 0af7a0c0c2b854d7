// The SDK with a tool that computes. It has no workers, so the tool runs where every other call does.

import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import { IDENTITY } from "./common.js";
import { toolResult } from "./results.js";
import { schemas, TOOLS } from "./tools.by-hand.js";
import { spin } from "./workers.ts";

serveStdio(() => {
  const server = new McpServer(IDENTITY);
  server.registerTool("get_weather", { inputSchema: schemas().get_weather }, (args) =>
    toolResult(TOOLS.get_weather(args)),
  );
  server.registerTool("spin", { inputSchema: z.object({ ms: z.number() }) }, ({ ms }) => toolResult(spin(ms)));
  return server;
});
