import { McpServer, StreamableHttpTransport } from "mcp-lite";
import { toJSONSchema } from "zod/mini";
import { IDENTITY } from "./common.js";
import { TOOLS } from "./peer-tools.js";
import { serveFetch } from "./serve-fetch.js";

const server = new McpServer({ ...IDENTITY, schemaAdapter: (/** @type {any} */ schema) => toJSONSchema(schema) });
for (const { name, description, schema, handler } of TOOLS) {
  server.tool(name, { description, inputSchema: schema, handler });
}

// With no session adapter, it is stateless.
const handle = new StreamableHttpTransport().bind(server);
serveFetch((request) => handle(request));
