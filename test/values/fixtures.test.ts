// Runs the cases.json of each fixture against its built server. By tool:
//   echoes: arguments that come back unchanged     gives: [arguments, result]
//   refuses: [arguments, part of the error]        advertises: properties of the inputSchema

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { buildFile, ROOT } from "../support/build.ts";
import { checkedServer, expectPlain } from "./checked-server.ts";

const FIXTURES = join(ROOT, "test/fixtures");
const names = readdirSync(FIXTURES).filter((name) => existsSync(join(FIXTURES, name, "cases.json")));
const casesOf = (name) => Object.entries<any>(JSON.parse(readFileSync(join(FIXTURES, name, "cases.json"), "utf8")));

describe.each(names)("%s", (name) => {
  let server: any;
  beforeAll(async () => {
    server = await checkedServer(await buildFile(join(FIXTURES, name, "tools.ts")));
  });

  test.each(casesOf(name))(
    "%s",
    async (tool, { advertises = {}, asWritten, echoes = [], gives = [], refuses = [], ...rest }) => {
      const { inputSchema, outputSchema } = server.tools[tool];
      if (!asWritten) expectPlain(inputSchema);
      if (outputSchema) expectPlain(outputSchema);
      if (rest.inputSchema) expect(inputSchema).toEqual(rest.inputSchema);
      for (const [key, schema] of Object.entries(advertises)) expect.soft(inputSchema.properties[key]).toEqual(schema);
      for (const args of echoes) await server.echoes(tool, args);
      for (const [args, result] of gives) expect.soft(await server.gives(tool, args)).toEqual(result);
      for (const [args, part] of refuses) {
        const message = await server.refuses(tool, args);
        expect.soft(message).toContain(part);
        expect(message).not.toContain("secret");
      }
    },
  );
});

test("an exact schema takes what its type takes, and refuses the rest", async () => {
  const folder = join(FIXTURES, "type-structures");
  const server = await checkedServer(await buildFile(join(folder, "tools.ts"), { schema: "exact" }));
  expect(server.tools.recursive.inputSchema.properties.tree).toEqual({ $ref: "#/$defs/Tree" });
  for (const [tool, { echoes = [], refuses = [] }] of casesOf("type-structures")) {
    for (const args of echoes) await server.echoes(tool, args);
    // JSON Schema cannot count a tuple's positions from the end.
    for (const [args] of refuses.filter(([args]) => !args.middle)) {
      expect(server.faults(server.tools[tool].inputSchema, args), JSON.stringify(args)).toBeDefined();
    }
  }
});
