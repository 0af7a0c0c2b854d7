import {
  createMcpHandler,
  McpServer,
  ResourceTemplate,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { IDENTITY, wantsHttp } from "./common.js";
import { withItems } from "./peer-items.js";
import { inSessions } from "./sdk-sessions.js";

const createServer = () => withItems(new McpServer(IDENTITY), ResourceTemplate, ({ mcpReq }) => mcpReq);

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
