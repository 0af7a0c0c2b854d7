import { HttpTransport } from "@tmcp/transport-http";
import { StdioTransport } from "@tmcp/transport-stdio";
import { McpServer } from "tmcp";
import { toJSONSchema } from "zod/mini";
import { IDENTITY, wantsHttp } from "./common.js";
import { TOOLS } from "./peer-tools.js";

// On 2026-07-28, tmcp asks for a tool's schema at every HTTP call.
const schemas = new Map();
const adapter = {
  async toJsonSchema(/** @type {any} */ schema) {
    if (!schemas.has(schema)) schemas.set(schema, toJSONSchema(schema));
    return schemas.get(schema);
  },
};

const server = new McpServer(IDENTITY, { adapter, capabilities: { tools: {} } });
for (const { handler, ...definition } of TOOLS) server.tool(definition, handler);

async function serveHttp() {
  const { serveFetch } = await import("./serve-fetch.js");
  const transport = new HttpTransport(server, { path: "/mcp" });
  serveFetch(async (request) => (await transport.respond(request)) ?? new Response(null, { status: 404 }));
}

if (wantsHttp) serveHttp();
else new StdioTransport(server).listen();
