import { find_products, guard, Query } from "./held-out-features.ts";

export const TOOLS = { find_products: (args) => guard({ arguments: args, locals: {} }, () => find_products(args)) };
export const RESOURCES = {};
export const PROMPTS = {};

export function schemas() {
  return { find_products: Query };
}
