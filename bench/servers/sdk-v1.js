import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { IDENTITY, wantsHttp } from "./common.js";
import { TOOLS } from "./peer-tools.js";
import { inSessions } from "./sdk-sessions.js";

function createServer() {
  const server = new McpServer(IDENTITY);
  for (const { name, description, schema, handler } of TOOLS) {
    server.registerTool(name, { description, inputSchema: schema }, handler);
  }
  return server;
}

async function serveHttp() {
  const { serveFetch } = await import("./serve-fetch.js");
  serveFetch(inSessions(WebStandardStreamableHTTPServerTransport, createServer));
}

if (wantsHttp) serveHttp();
else createServer().connect(new StdioServerTransport());
