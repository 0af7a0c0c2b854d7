import * as z from "zod/mini";
import * as functions from "./tools.ts";

const { document, table, review, book, ...tools } = functions;

export const TOOLS = {
  ...tools,
  book: ({ meetings }) =>
    book({
      meetings: meetings.map(({ title, start, end }) => ({ title, start: new Date(start), end: new Date(end) })),
    }),
};
export const RESOURCES = { docs: document, table };
export const PROMPTS = { review };

export function schemas() {
  const place = z.object({ city: z.string(), units: z.optional(z.enum(["celsius", "fahrenheit"])) });
  const stored = z.object({ key: z.string() });
  const item = z.object({
    sku: z.string().check(z.minLength(1)),
    quantity: z.int().check(z.gte(1)),
    price: z.object({ amount: z.number().check(z.gte(0)), currency: z.enum(["EUR", "USD"]) }),
    note: z.optional(z.string()),
  });
  const address = z.object({ street: z.string(), city: z.string(), zip: z.string() });
  const position = z.object({ line: z.int(), column: z.int() });
  const edit = z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("insert"), line: z.int(), text: z.string() }),
    z.object({ kind: z.literal("delete"), line: z.int(), count: z.int() }),
    z.object({ kind: z.literal("replace"), find: z.string(), replacement: z.string(), all: z.optional(z.boolean()) }),
    z.object({ kind: z.literal("move"), from: position, to: position }),
  ]);
  const time = z.iso.datetime({ offset: true });
  return {
    ...Object.fromEntries(Object.keys(TOOLS).map((name) => [name, name.startsWith("weather") ? place : stored])),
    place_order: z.object({ customer: z.object({ id: z.string(), name: z.string(), address }), items: z.array(item) }),
    apply_edits: z.object({ path: z.string(), edits: z.array(edit) }),
    write_file: z.object({ path: z.string(), content: z.string() }),
    book: z.object({ meetings: z.array(z.object({ title: z.string(), start: time, end: time })) }),
    review: z.object({ code: z.string(), tone: z.enum(["kind", "blunt"]) }),
  };
}
