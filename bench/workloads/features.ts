// Tools whose features add code to a server, and so stand apart from the plain ones.

import { z } from "zod";
import { stored } from "./stored.ts";
import type { Row, Stored } from "./tools.ts";

export const Transfer = z.object({
  to: z.string().min(3).describe("The account to pay"),
  amount: z.number().positive(),
  currency: z.enum(["EUR", "USD"]),
  memo: z.string().max(500).optional(),
});

export const Transfers = z.object({ transfers: z.array(Transfer) });

/** Send money. @tool */
export async function transfer({ to, amount }: z.infer<typeof Transfer>) {
  return { to, fee: amount / 50 };
}

/** Send money to many. @tool */
export async function transfer_all({ transfers }: z.infer<typeof Transfers>) {
  return { count: transfers.length };
}

/** List the rows of a table. @tool @paged */
export async function page_rows({ key }: Stored) {
  return stored<Row[]>(key);
}
