// The calls that the tools in servers/tools.ts get, each with its right result.

/** @import { Call } from "./messages.js" */

/**
 * @param {number} length
 * @returns {Call}
 */
export function orderOf(length) {
  const customer = {
    id: "c-1042",
    name: "Acme Ltd",
    address: { street: "1 Main Street", city: "Lisbon", zip: "1100" },
  };
  const items = Array.from({ length }, (_, index) => ({
    sku: `SKU-${1000 + index}`,
    quantity: 1 + (index % 4),
    price: { amount: 2.25 + (index % 50), currency: "EUR" },
    ...(index % 5 === 0 && { note: "Gift wrap" }),
  }));
  const total = items.reduce((sum, { quantity, price }) => sum + quantity * price.amount, 0);
  const count = items.reduce((sum, { quantity }) => sum + quantity, 0);
  return { tool: "place_order", args: { customer, items }, value: { total, count } };
}

/**
 * @param {number} count
 * @param {number} [divisor] Of each score.
 * @returns {Call}
 */
export function rowsOf(count, divisor = 100) {
  const rows = Array.from({ length: count }, (_, id) => ({
    id,
    name: `Customer ${id}`,
    score: ((id * 7919) % 10_000) / divisor,
    active: id % 3 !== 0,
  }));
  return { tool: "list_rows", args: { count }, value: { rows } };
}

/** @type {Record<string, Call>} */
export const WORKLOADS = {
  small: {
    tool: "get_weather",
    args: { city: "Lisbon", units: "celsius" },
    value: { city: "Lisbon", temp: 24, units: "celsius" },
  },
  order: orderOf(20),
  rows: rowsOf(1000),
};

/**
 * Calls that the tools would answer if nothing checked them.
 * @type {Call[]}
 */
export const INVALID_CALLS = [
  { tool: "get_weather", args: { city: "Lisbon", units: "kelvin" } },
  { tool: "place_order", args: JSON.parse(JSON.stringify(orderOf(20).args).replace('"quantity":4', '"quantity":0')) },
  { tool: "list_rows", args: { count: 1.5 } },
];
