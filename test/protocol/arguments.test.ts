import { expect, test } from "vitest";
import { buildSource } from "../support/build.ts";
import { connectStdio } from "../support/transports.ts";

test("each parameter gets its argument, or its own default", async () => {
  const file = await buildSource(`
    /** @tool */
    export function whole(options: { limit?: number; from?: Date } = { limit: 10 }): string { return String(options.limit); }
    /** @tool */
    export function inherited(toString?: string, constructor = "none"): string { return toString + " " + constructor; }
    /** @tool delete */
    export default function (): string { return "default export"; }
  `);
  const client = connectStdio(file);
  expect([await client.text("whole"), await client.text("whole", { limit: 2 })]).toEqual(["10", "2"]);
  expect([await client.text("inherited"), await client.text("inherited", { toString: "a" })]).toEqual([
    "undefined none",
    "a none",
  ]);
  expect(await client.text("delete")).toBe("default export");
});
