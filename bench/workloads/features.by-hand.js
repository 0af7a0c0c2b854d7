import { z } from "zod";
import { page_rows, Transfer, Transfers, transfer, transfer_all } from "./features.ts";
import { firstPage } from "./first-page.js";

export const TOOLS = { transfer, transfer_all, page_rows: async (args) => firstPage(await page_rows(args)) };
export const RESOURCES = {};
export const PROMPTS = {};

export function schemas() {
  return { transfer: Transfer, transfer_all: Transfers, page_rows: z.object({ key: z.string() }) };
}
