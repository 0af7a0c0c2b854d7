import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { IDENTITY, wantsHttp } from "./common.js";
import { withItems } from "./peer-items.js";
import { inSessions } from "./sdk-sessions.js";

const requestOf = ({ signal, _meta, sendNotification }) => ({ signal, _meta, notify: sendNotification });
const createServer = () => withItems(new McpServer(IDENTITY), ResourceTemplate, requestOf, ({ shape }) => shape);

async function serveHttp() {
  const { serveFetch } = await import("./serve-fetch.js");
  serveFetch(inSessions(WebStandardStreamableHTTPServerTransport, createServer));
}

if (wantsHttp) serveHttp();
else createServer().connect(new StdioServerTransport());
