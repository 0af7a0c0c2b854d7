// The three workloads. nbmcp compiles this file; the floor and the peers import it.

interface Customer {
  id: string;
  name: string;
  address: { street: string; city: string; zip: string };
}

interface Item {
  /** @minLength 1 */
  sku: string;
  /** @integer @minimum 1 */
  quantity: number;
  price: { /** @minimum 0 */ amount: number; currency: "EUR" | "USD" };
  note?: string;
}

interface Row {
  id: number;
  name: string;
  score: number;
  active: boolean;
}

/**
 * Get the current weather for a city.
 * @tool
 */
export function get_weather(city: string, units: "celsius" | "fahrenheit" = "celsius") {
  return { city, temp: 24, units };
}

/**
 * Add up an order.
 * @tool
 */
export function place_order(order: { customer: Customer; items: Item[] }) {
  let total = 0;
  let count = 0;
  for (const { quantity, price } of order.items) {
    total += quantity * price.amount;
    count += quantity;
  }
  return { total, count };
}

const rows: Row[] = [];

/**
 * List the first rows of a table.
 * @tool
 */
export function list_rows(/** @integer @minimum 0 @maximum 100000 */ count: number) {
  for (let id = rows.length; id < count; id++) {
    rows.push({ id, name: `Customer ${id}`, score: ((id * 7919) % 10_000) / 100, active: id % 3 !== 0 });
  }
  return { rows: rows.slice(0, count) };
}
