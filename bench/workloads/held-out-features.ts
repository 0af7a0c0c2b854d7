// A held-out server with both a schema library and middleware.

import { type Call, type Next, ToolError } from "nbmcp";
import { z } from "zod";
import type { Product } from "./held-out.ts";
import { stored } from "./stored.ts";

export const Query = z.object({
  key: z.string(),
  sort: z.enum(["price", "rating"]).default("price"),
  limit: z.number().int().min(1).max(100).default(20),
  tags: z.array(z.string().min(1)).max(10).optional(),
});

/** Find products. @tool */
export async function find_products({ key, limit }: z.infer<typeof Query>) {
  return { products: stored<Product[]>(key).slice(0, limit) };
}

/** @middleware */
export async function guard(call: Call, next: Next) {
  if (call.arguments.key === "private") throw new ToolError("That list is private.");
  call.locals.startedAt = Date.now();
  return next();
}
