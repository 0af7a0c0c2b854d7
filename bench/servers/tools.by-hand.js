// What the floor and the peers need beside tools.ts, since they cannot read its types.

import * as z from "zod/mini";
import { get_weather, list_rows, place_order } from "./tools.ts";

export const TOOLS = {
  get_weather: ({ city, units }) => get_weather(city, units),
  place_order,
  list_rows: ({ count }) => list_rows(count),
};

export const RESOURCES = {};
export const PROMPTS = {};

/** A function, so that the floor's bundle holds no zod. */
export function schemas() {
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
  return {
    get_weather: z.object({ city: z.string(), units: z.optional(z.enum(["celsius", "fahrenheit"])) }),
    place_order: z.object({ customer, items: z.array(item) }),
    list_rows: z.object({ count: z.int().check(z.gte(0), z.lte(100_000)) }),
  };
}
