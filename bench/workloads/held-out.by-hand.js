import * as z from "zod/mini";
import * as functions from "./held-out.ts";

const { attachment, debug, ...tools } = functions;

export const TOOLS = tools;
export const RESOURCES = { blob: attachment };
export const PROMPTS = { debug };

export function schemas() {
  const lookup = z.object({ key: z.string() });
  const ticket = z.object({
    id: z.int().check(z.gte(1)),
    status: z.enum(["open", "pending", "solved"]),
    comment: z.optional(z.string().check(z.maxLength(200))),
    notify: z.boolean(),
  });
  const field = z.string();
  const filter = z.discriminatedUnion("op", [
    z.object({ op: z.literal("equals"), field, value: z.union([z.string(), z.number(), z.boolean()]) }),
    z.object({ op: z.literal("between"), field, low: z.number(), high: z.number() }),
    z.object({ op: z.literal("in"), field, values: z.array(z.string()) }),
  ]);
  const point = z.object({ id: z.string(), vector: z.array(z.number()), labels: z.record(z.string(), z.string()) });
  return {
    ...Object.fromEntries(Object.keys(TOOLS).map((name) => [name, lookup])),
    convert: z.object({ degrees: z.number(), to: z.enum(["C", "F"]) }),
    update_ticket: ticket,
    close_ticket: ticket,
    count_matches: z.object({ table: z.string(), filters: z.array(filter) }),
    upsert: z.object({ points: z.array(point) }),
    translate: z.object({ text: z.string(), language: z.string() }),
    debug: z.object({ error: z.string(), attempt: z.string() }),
  };
}
