import { HttpTransport } from "@tmcp/transport-http";
import { StdioTransport } from "@tmcp/transport-stdio";
import { McpServer } from "tmcp";
import { toJSONSchema } from "zod/mini";
import { IDENTITY, wantsHttp } from "./common.js";
import { prompts, resources, tools } from "./peer-items.js";

// On 2026-07-28, tmcp asks for a tool's schema at every HTTP call.
const schemas = new Map();
const adapter = {
  async toJsonSchema(/** @type {any} */ schema) {
    if (!schemas.has(schema)) schemas.set(schema, toJSONSchema(schema));
    return schemas.get(schema);
  },
};

const server = new McpServer(IDENTITY, { adapter, capabilities: { tools: {}, resources: {}, prompts: {} } });
// It finds the running call by itself.
const context = {
  get signal() {
    return server.ctx.signal;
  },
  progress: server.progress.bind(server),
};
for (const { handler, ...definition } of tools) server.tool(definition, (args) => handler(args, context));
for (const { name, template, handler } of resources) server.template({ name, uri: template }, handler);
for (const { name, schema, handler } of prompts) server.prompt({ name, schema }, handler);

async function serveHttp() {
  const { serveFetch } = await import("./serve-fetch.js");
  const transport = new HttpTransport(server, { path: "/mcp" });
  serveFetch(async (request) => (await transport.respond(request)) ?? new Response(null, { status: 404 }));
}

if (wantsHttp) serveHttp();
else new StdioTransport(server).listen();
