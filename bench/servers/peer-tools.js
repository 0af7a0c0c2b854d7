// The three tools as the peers declare them. Compiled zod is the fastest validation that they take. There is no
// output schema, which spares them a check that nbmcp makes.

import * as z from "zod/mini";
import { get_weather, list_rows, place_order } from "./tools.ts";

/**
 * @param {Record<string, unknown>} value
 * @returns {{ content: { type: "text", text: string }[], structuredContent: Record<string, unknown> }}
 */
export function toolResult(value) {
  return { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value };
}

const customer = z.object({
  id: z.string(),
  name: z.string(),
  address: z.object({ street: z.string(), city: z.string(), zip: z.string() }),
});

const item = z.object({
  sku: z.string().check(z.minLength(1)),
  quantity: z.int().check(z.gte(1)),
  price: z.object({ amount: z.number().check(z.gte(0)), currency: z.enum(["EUR", "USD"]) }),
  note: z.optional(z.string()),
});

/** @type {{ name: string, description: string, schema: any, handler: (args: any) => any }[]} */
export const TOOLS = [
  {
    name: "get_weather",
    description: "Get the current weather for a city.",
    schema: z.compile(z.object({ city: z.string(), units: z.optional(z.enum(["celsius", "fahrenheit"])) })),
    handler: ({ city, units }) => toolResult(get_weather(city, units)),
  },
  {
    name: "place_order",
    description: "Add up an order.",
    schema: z.compile(z.object({ customer, items: z.array(item) })),
    handler: (order) => toolResult(place_order(order)),
  },
  {
    name: "list_rows",
    description: "List the first rows of a table.",
    schema: z.compile(z.object({ count: z.int().check(z.gte(0), z.lte(100_000)) })),
    handler: ({ count }) => toolResult(list_rows(count)),
  },
];

/**
 * Registers the tools with a server of either SDK.
 * @template {{ registerTool: Function }} Server
 * @param {Server} server
 * @returns {Server}
 */
export function withTools(server) {
  for (const { name, description, schema, handler } of TOOLS) {
    server.registerTool(name, { description, inputSchema: schema }, handler);
  }
  return server;
}
