import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "acorn";
import { beforeAll, expect, test } from "vitest";
import { buildFile, ROOT } from "../support/build.ts";
import { connectOfficial, ERAS } from "../support/official.ts";
import { checkedServer, expectPlain } from "./checked-server.ts";

const PROGRAM = `
  import { a as b } from "c";
  export default class extends b { static #x = [1, , 2]; async *run({ y = 1, ...rest }) { yield* \`t\${y ?? -rest?.z}\`; } }
  for (const [k, v] of new Map()) try { k ||= () => ({ v, null: null }); } catch { break; }`;

/** What acorn adds to the nodes that the ESTree types declare. */
const isAcornsOwn = (node, key) =>
  key === "start" ||
  key === "end" ||
  (key === "expression" && node.type === "FunctionExpression") ||
  (key === "id" && node.type === "ArrowFunctionExpression");

function syntaxTree(source: string) {
  const text = JSON.stringify(parse(source, { ecmaVersion: "latest", sourceType: "module" }));
  return JSON.parse(text, function (key, value) {
    return isAcornsOwn(this, key) ? undefined : value;
  });
}

const position = { start: { line: 1, column: 1, offset: 0 }, end: { line: 1, column: 5, offset: 4 } };
const link = {
  type: "link",
  url: "https://example.org",
  title: null,
  children: [{ type: "text", value: "here", position }],
};
const item = {
  type: "listItem",
  checked: null,
  children: [{ type: "paragraph", children: [{ type: "strong", children: [link] }] }],
};
const line = {
  type: "LineString",
  coordinates: [
    [10.7, 59.9],
    [5.3, 60.4, 12],
  ],
};

const VALUES = {
  zod: {
    id: "0b0e8d52-7f0c-4a56-9a55-3c1f5d1b7e10",
    placed: "2026-03-01T08:00:00.000Z",
    lines: [{ sku: "a" }, { sku: "b", quantity: 2 }],
    payment: { method: "card", last4: "4242" },
  },
  valibot: { name: "Ada", role: "admin", scores: { chess: 1, go: null }, home: [51.5, -0.1] },
  drizzle: { id: 1, name: null, plan: "paid", joined: "2026-03-01T08:00:00.000Z", settings: { dark: true } },
  estree: { program: syntaxTree(PROGRAM) },
  mdast: {
    root: {
      type: "root",
      children: [
        { type: "heading", depth: 2, children: [link] },
        { type: "list", children: [item] },
      ],
    },
  },
  geojson: {
    map: {
      type: "FeatureCollection",
      features: [
        {
          type: "Feature",
          id: 7,
          properties: { name: "Bergensbanen" },
          geometry: { type: "GeometryCollection", geometries: [line] },
        },
      ],
    },
  },
  octokit: {
    issue: { title: "Found a bug", milestone: 1, labels: ["bug", { name: "ui", color: null }], assignees: ["octocat"] },
    label: {
      id: 1,
      node_id: "MDU6",
      url: "https://example.org/bug",
      name: "bug",
      description: null,
      color: "f29513",
      default: true,
      archived_at: null,
      archived_by: null,
    },
  },
  type_fest: {
    manifest: JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")),
    json: { a: [1, null, { b: "c" }] },
    id: 1,
    contact: { phone: "1" },
    renamed: { userName: "ada", homeAddress: { zipCode: "0150" } },
  },
};

let file: string;
let server: any;
beforeAll(async () => {
  file = await buildFile("test/fixtures/type-packages/tools.ts");
  server = await checkedServer(file);
});

test.each(Object.entries(VALUES))("a tool typed with %s returns a real value unchanged", async (name, value) => {
  await server.echoes(name, value);
  for (const schema of [server.tools[name].inputSchema, server.tools[name].outputSchema]) {
    expectPlain(schema);
    expect(JSON.stringify(schema).length).toBeLessThan(12_000);
  }
});

test("a huge argument is cut without hiding the insides of a small one", () => {
  const { issue, pull } = server.tools.octokit.inputSchema.properties;
  expect(issue.properties.labels.items.anyOf[1].properties).toHaveProperty("color");
  expect(pull.properties.base.description).toContain("An object with the keys label, ref");
  expect(server.tools.mdast.inputSchema.properties.root.properties.children.items.description).toContain('"heading"');
});

test("a parser's own tree is cut to the keys that its type declares", async () => {
  expect(await server.gives("parse_script", { source: PROGRAM })).toEqual(syntaxTree(PROGRAM));
});

test("a slip deep in a syntax tree is named by its path", async () => {
  const program = syntaxTree("f(a + 1)");
  program.body[0].expression.arguments[0].left.type = "Identifer";
  expect(await server.refuses("estree", { program })).toMatch(
    /program\.body\[0\]\.expression\.arguments\[0\]\.left\.type: expected one of .* Did you mean "Identifier"\?$/,
  );
});

test.each(ERAS)("the %s official client accepts each result under its outputSchema", async (era) => {
  const client = await connectOfficial(era, file);
  await client.listTools();
  for (const [name, value] of Object.entries(VALUES)) {
    expect((await client.callTool({ name, arguments: value })).structuredContent).toEqual(value);
  }
});
