import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { IDENTITY, wantsHttp } from "./common.js";
import { withTools } from "./peer-tools.js";
import { inSessions } from "./sdk-sessions.js";

const createServer = () => withTools(new McpServer(IDENTITY));

async function serveHttp() {
  const { serveFetch } = await import("./serve-fetch.js");
  serveFetch(inSessions(WebStandardStreamableHTTPServerTransport, createServer));
}

if (wantsHttp) serveHttp();
else createServer().connect(new StdioServerTransport());
