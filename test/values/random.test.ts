import fc from "fast-check";
import { expect, test } from "vitest";
import { buildSource } from "../support/build.ts";
import { checkedServer, expectPlain } from "./checked-server.ts";
import { mutations, randomTypes } from "./random-types.ts";

const seed = Number(process.env.SEED ?? 20260301);

test.each(["plain", "exact"] as const)(
  "what fits a random type comes back, and what does not is refused: %s",
  async (schema) => {
    const types = fc.sample(randomTypes(3), { seed: seed + schema.charCodeAt(0), numRuns: 50 });
    // A destructive tool does not take null for an absent key.
    const tools = types.map(
      ({ source }, at) => `/** @tool\n@destructive */\nexport const t${at} = (args: { value: ${source} }) => args;`,
    );
    const server = await checkedServer(await buildSource(tools.join("\n"), { schema }));
    let refused = 0;
    for (const [at, type] of types.entries()) {
      const { inputSchema } = server.tools[`t${at}`];
      if (schema === "plain") expectPlain(inputSchema);
      for (const value of fc.sample(type.values, { seed, numRuns: 4 })) {
        await server.echoes(`t${at}`, { value });
        const changed = fc.sample(fc.constantFrom(...mutations(value)), { seed, numRuns: 6 });
        for (const other of changed.filter((each) => !type.fits(each))) {
          expect(await server.refuses(`t${at}`, { value: other }), type.source).toMatch(
            /^Invalid arguments for t\d+: value/,
          );
          if (schema === "exact") expect(server.faults(inputSchema, { value: other }), type.source).toBeDefined();
          refused++;
        }
      }
    }
    expect(refused).toBeGreaterThan(500);
  },
);
