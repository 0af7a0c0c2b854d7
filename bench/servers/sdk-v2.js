import { createMcpHandler, McpServer, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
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
  const legacy = inSessions(WebStandardStreamableHTTPServerTransport, createServer);
  const modern = createMcpHandler(createServer, { legacy: "reject" });
  serveFetch(async (request) =>
    request.headers.has("mcp-method") ? modern.fetch(request, { parsedBody: await request.json() }) : legacy(request),
  );
}

if (wantsHttp) serveHttp();
else serveStdio(createServer);
