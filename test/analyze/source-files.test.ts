// Sources and projects as people really have them, through the built server.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { buildFile, buildSource, writeProject } from "../support/build.ts";
import { connectStdio } from "../support/transports.ts";

const TYPES =
  'export interface Note {\n  /**\n   * The text,\n   * in full.\n   */\n  text: string | null;\n  kind?: "z" | "a";\n}\n';
const tools = (from: string) =>
  `import type { Note } from "${from}";\n\n/**\n * Saves a note.\n *\n * Café ☕\n * @tool\n */\nexport function save(note: Note) {\n  return { saved: note.text };\n}\n`;
const asWindows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;

async function serverOf(files: Record<string, string>) {
  const entry = Object.keys(files).find((name) => name.endsWith("tools.ts")) as string;
  // The minifier picks names by how often each letter occurs in the source, types included.
  return buildFile(join(writeProject(files), entry), { name: "notes", minify: false });
}

describe("the same server comes from", () => {
  let plain: string;
  beforeAll(async () => {
    plain = await serverOf({ "tools.ts": tools("./types.ts"), "types.ts": TYPES });
  });

  test("a project with no tsconfig, which keeps null and the order of values", async () => {
    const client = await connectStdio(plain);
    const [{ description, inputSchema }] = (await client.result("tools/list")).tools;
    expect(description).toBe("Saves a note.\n\nCafé ☕");
    expect(inputSchema.properties.kind.enum).toEqual(["z", "a"]);
    expect((await client.call("save", { text: null })).structuredContent).toEqual({ saved: null });
  });

  test.each<[string, Record<string, string>]>([
    [
      "a BOM and CRLF",
      {
        "tools.ts": asWindows(tools("./types.ts")),
        "types.ts": asWindows(TYPES),
        "tsconfig.json": asWindows("{\n}\n"),
      },
    ],
    [
      "a path with spaces and accents",
      { "mes outils/été/tools.ts": tools("./types.js"), "mes outils/été/types.ts": TYPES },
    ],
    [
      "a lax tsconfig with comments, old targets and unknown options",
      {
        "tools.ts": tools("./types"),
        "types.ts": TYPES,
        "tsconfig.json": `{ // ours
          "compilerOptions": { "strict": false, "strictNullChecks": false, "target": "es5", "lib": ["es5"], /* old */
            "module": "commonjs", "moduleResolution": "node", "types": ["jest"], "fromTheFuture": true, },
        }`,
      },
    ],
    [
      "paths in an extended tsconfig",
      {
        "src/tools.ts": tools("@model/types"),
        "model/types.ts": TYPES,
        "tsconfig.json": '{ "extends": "./config/base.json" }',
        "config/base.json": '{ "compilerOptions": { "paths": { "@model/*": ["../model/*"] } } }',
      },
    ],
    [
      "a solution with references",
      {
        "server/tools.ts": tools("~/types"),
        "server/lib/types.ts": TYPES,
        "web/main.ts": "",
        "tsconfig.json":
          '{ "files": [], "references": [{ "path": "./tsconfig.web.json" }, { "path": "./tsconfig.server.json" }] }',
        "tsconfig.web.json": '{ "include": ["web"], "compilerOptions": { "paths": { "~/*": ["./web/*"] } } }',
        "tsconfig.server.json":
          '{ "include": ["server"], "compilerOptions": { "composite": true, "baseUrl": "server", "paths": { "~/*": ["lib/*"] } } }',
      },
    ],
    [
      "a global type in a .d.ts file of the project",
      {
        "tools.ts": tools("").replace(/^import.*/, ""),
        "env.d.ts": TYPES.replace("export ", ""),
        "tsconfig.json": "{}",
      },
    ],
  ])("%s", async (_name, files) => {
    expect(readFileSync(await serverOf(files), "utf8")).toBe(readFileSync(plain, "utf8"));
  });
});

describe("a project with no packages installed", () => {
  const TEXT = "Mail it to @support or a@b.org. Use `code`, ${x}, {{x}}, \"quotes\", 'these', <b>, \\n and **/*.ts";
  let client: any;
  let listed: Record<string, any>;
  beforeAll(async () => {
    const server = await buildSource(`
      import { readFile } from "node:fs/promises";
      import { cpus } from "os";

      /**
       * ${TEXT.replace("*/", "*\\/")}
       * @tool
       */
      export const echo = (id: string & { __brand: "Id" }) => id;

      /** @tool */
      export async function own_size() {
        const text = await readFile(process.argv[1], "utf8");
        return { start: text.slice(0, 2), bytes: Buffer.from("hi"), hasCpus: Array.isArray(cpus()) };
      }

      /** @tool */
      export async function undeclared_keys(which: string) {
        const fetched = await new Response('{"a":1}').json();
        if (!fetched) throw new Error("Nothing came.");
        const counts: Record<string, number> = { b: 2 };
        const row = { name: "Ann", passwordHash: "secret" };
        const user: { name: string } = row;
        return { fetched, spread: { ...counts, of: "all" }, list: [1] as object, orEmpty: which ? user : {} };
      }

      /** @tool */
      export async function sloppy() {
        const wrong: number = "text";
        const data = await new Response('{"current":{"temp":24}}').json();
        return { temp: data.current.temp };
      }
    `);
    client = await connectStdio(server);
    listed = Object.fromEntries((await client.result("tools/list")).tools.map((tool: any) => [tool.name, tool]));
  });

  test("gives the client a description as it was written", () => {
    expect(listed.echo.description).toBe(TEXT);
  });

  test("reads a brand as its primitive", async () => {
    expect(listed.echo.inputSchema.properties.id).toEqual({ type: "string" });
    expect(await client.text("echo", { id: "7" })).toBe("7");
  });

  test("infers results through Node's modules and globals", async () => {
    expect(listed.own_size.outputSchema.properties).toMatchObject({
      start: { type: "string" },
      bytes: { type: "string" },
    });
    expect((await client.call("own_size")).structuredContent).toEqual({ start: "#!", bytes: "aGk=", hasCpus: true });
  });

  test("sends the keys that the checker loses sight of, and still no hidden one", async () => {
    expect((await client.call("undeclared_keys", { which: "user" })).structuredContent).toEqual({
      fetched: { a: 1 },
      spread: { b: 2, of: "all" },
      list: [1],
      orEmpty: { name: "Ann" },
    });
  });

  test("builds despite type errors in a body", async () => {
    expect((await client.call("sloppy")).structuredContent).toEqual({ temp: 24 });
  });
});
