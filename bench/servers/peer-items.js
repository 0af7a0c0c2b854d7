// The items of a module as the peers declare them. Compiled zod is the fastest validation that they take. There is no
// output schema, which spares them a check that nbmcp makes.

import { PROMPTS, RESOURCES, schemas, TOOLS } from "by-hand";
import { compile } from "zod/mini";
import { errorResult, promptResult, resourceResult, toolResult, whenSettled } from "./results.js";

const SCHEMAS = schemas();

/** @param {string} name */
const declared = (name) => ({ name, description: name.replaceAll("_", " "), schema: compile(SCHEMAS[name]) });

export const tools = Object.entries(TOOLS).map(([name, run]) => ({
  ...declared(name),
  handler: (/** @type {object} */ args, /** @type {object} */ context) =>
    whenSettled(run, args, context, toolResult, errorResult),
}));

export const resources = Object.entries(RESOURCES).map(([scheme, read]) => ({
  name: scheme,
  template: `${scheme}://{key}`,
  handler: async (/** @type {{ href: string } | string} */ uri, /** @type {object} */ variables) =>
    resourceResult(uri.href ?? uri, await read(variables)),
}));

export const prompts = Object.entries(PROMPTS).map(([name, get]) => ({
  ...declared(name),
  handler: (/** @type {object} */ args) => promptResult(get(args)),
}));

/**
 * Registers the items with a server of either SDK.
 * @template {{ registerTool: Function, registerResource: Function, registerPrompt: Function }} Server
 * @param {Server} server
 * @param {new (template: string, callbacks: object) => object} ResourceTemplate
 * @param {(extra: any) => { signal: AbortSignal, _meta: any, notify: Function }} requestOf
 * @param {(schema: any) => unknown} [promptArguments]
 * @returns {Server}
 */
export function withItems(server, ResourceTemplate, requestOf, promptArguments = (schema) => schema) {
  for (const { name, description, schema, handler } of tools) {
    server.registerTool(name, { description, inputSchema: schema }, (args, extra) => {
      const { signal, _meta, notify } = requestOf(extra);
      const progress = (progress, total, message) =>
        notify({
          method: "notifications/progress",
          params: { progressToken: _meta.progressToken, progress, total, message },
        });
      return handler(args, { signal, progress });
    });
  }
  for (const { name, template, handler } of resources) {
    server.registerResource(name, new ResourceTemplate(template, { list: undefined }), {}, handler);
  }
  for (const { name, schema, handler } of prompts) {
    server.registerPrompt(name, { argsSchema: promptArguments(schema) }, handler);
  }
  return server;
}
