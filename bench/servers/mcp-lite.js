import { McpServer, StreamableHttpTransport } from "mcp-lite";
import { toJSONSchema } from "zod/mini";
import { IDENTITY } from "./common.js";
import { prompts, resources, tools } from "./peer-items.js";
import { serveFetch } from "./serve-fetch.js";

const server = new McpServer({ ...IDENTITY, schemaAdapter: (/** @type {any} */ schema) => toJSONSchema(schema) });
for (const { name, description, schema, handler } of tools) {
  server.tool(name, { description, inputSchema: schema, handler });
}
for (const { name, template, handler } of resources) server.resource(template, { name }, handler);
for (const { name, schema, handler } of prompts) server.prompt(name, { arguments: schema, handler });

// With no session adapter, it is stateless.
const handle = new StreamableHttpTransport().bind(server);
serveFetch((request) => handle(request));
