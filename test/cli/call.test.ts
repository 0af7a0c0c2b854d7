import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Analyzer } from "../../generator/analyze/index.ts";
import { readPairs } from "../../generator/cli/call/pairs.ts";
import { newProject } from "./project.ts";

const project = newProject({ "tools.ts": readFileSync(new URL("./sample-tools.ts", import.meta.url)) });

describe("call", () => {
  test("prints the result on stdout and the rest on stderr, and leaves no files", async () => {
    const temporary = newProject();
    const words = ["call", "tools.ts", "ship", "to.zip=01234", "tags=7", "--args", '{"to":{"floor":2},"express":true}'];
    const { code, stdout, stderr } = await project.nbmcp(words, {
      env: { TMPDIR: temporary.folder },
    });
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toEqual({ to: { zip: "01234", floor: 2 }, tags: ["7"], express: true });
    expect(stderr.split("\n").sort()).toEqual(["", "info: on its way", "printed by the tool", "progress: 1/2 packing"]);
    expect([readdirSync(project.folder), readdirSync(temporary.folder)]).toEqual([["tools.ts"], []]);
  });

  test("puts questions to the user, and asks again after a slip", async () => {
    const input = ["y", "Ada", "old", "36", "xl", "m", "", "Hello"].join("\n");
    const { stdout, stderr } = await project.nbmcp(["call", "interview"], { input });
    expect(JSON.parse(stdout)).toEqual([
      { action: "accept", content: { name: "Ada", age: 36, size: "m" } },
      "Hello",
      1,
    ]);
    expect(stderr).toMatch(/Go on\? \[y\/N\].*Expected a number.*Expected s \| m.*user: Say hello/s);
  });

  test("takes the end of input for a no", async () => {
    expect(await project.nbmcp(["call", "interview"])).toMatchObject({ code: 0, stdout: "stopped\n" });
  });

  test("exits with 1 on isError, which --json prints as it came", async () => {
    const { code, stdout } = await project.command(["call", "tools.ts", "fail", "--json"]);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ isError: true, content: [{ type: "text", text: "It broke." }] });
  });

  test("suggests the tool that was meant", async () => {
    expect(await project.command(["call", "shpi"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Did you mean ship?"),
    });
  });

  test("loses no argument that is typed as a flag", async () => {
    const greeter = newProject({ "tools.ts": '/** @tool */ export const greet = (name = "nobody"): string => name;' });
    expect(await greeter.command(["call", "greet", "--name", "Ada"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("as name=value"),
    });
    expect((await greeter.command(["call", "greet", "--name", "server", "name=Ada"])).stdout).toBe("Ada\n");
  });

  test("finds an external package from its scratch folder", async () => {
    const workspace = newProject({
      "node_modules/outer/index.js": 'exports.word = "outer";',
      "app/node_modules/inner/index.js": 'exports.word = "inner";',
      "app/package.json": { nbmcp: { entry: "src/mcp.ts", external: ["outer", "inner"] } },
      "app/src/mcp.ts":
        'import * as a from "outer"; import * as b from "inner";\n/** @tool */\nexport const both = (): string => a.word + b.word;',
    });
    expect((await workspace.command(["call", "both"], { cwd: workspace.path("app") })).stdout).toBe("outerinner\n");
    expect(workspace.read("node_modules/outer/index.js")).toContain("outer");
  });
});

describe("key=value is read by the declared type", () => {
  const source = `/** @tool */ export function f(o: {
    s: string; n: number; b: boolean; either: string | number; level: 1 | "2"; nullable: number | null; big: bigint;
    any: unknown; list: string[]; numbers: Set<number> | null; pair: [string, number]; oneOrMany: string | string[];
    nested: { zip: string }; "a.b": string; scores: Record<string, number>;
    rows: { id: string; n: number }[]; ends: [string, ...number[], string] }) {}`;
  const { tools, types } = new Analyzer({ entry: newProject({ "tools.ts": source }).path("tools.ts") }).analyze().model;
  const read = (pairs) => readPairs(pairs, tools[0].input, types, {});

  test.for([
    [["s=01234", "n=-1.5e3", "b=false"], { s: "01234", n: -1500, b: false }],
    [["s=true", "either=7", "big=12"], { s: "true", either: "7", big: "12" }],
    [['s={"a":1}=2', "n=9007199254740993"], { s: '{"a":1}=2', n: "9007199254740993" }],
    [["s=", "level=1", "nullable=null"], { s: "", level: 1, nullable: null }],
    [["level=2", "any=[1]", "numbers=null"], { level: "2", any: [1], numbers: null }],
    [["list=1", "numbers=1", "numbers=2"], { list: ["1"], numbers: [1, 2] }],
    [['list=["a","b"]', "pair=1", "pair=1"], { list: ["a", "b"], pair: ["1", 1] }],
    [["oneOrMany=a", "any=01"], { oneOrMany: "a", any: "01" }],
    [["oneOrMany=a", "oneOrMany=b"], { oneOrMany: ["a", "b"] }],
    [["nested.zip=7", "a.b=7", "scores.x=7"], { nested: { zip: "7" }, "a.b": "7", scores: { x: 7 } }],
    [["rows.0.id=1", "rows.0.n=1", "rows.1.id=2"], { rows: [{ id: "1", n: 1 }, { id: "2" }] }],
    [["ends=1", "ends=2", "ends=3", "scores.0=7"], { ends: ["1", 2, "3"], scores: { 0: 7 } }],
    [["scores.__proto__=7"], JSON.parse('{"scores":{"__proto__":7}}')],
  ])("%j", ([pairs, expected]) => {
    expect(JSON.stringify(read(pairs))).toBe(JSON.stringify(expected));
  });

  test("a word with no key, or one value given twice, is refused", () => {
    expect(() => read(["Ada"])).toThrow("key=value");
    expect(() => read(["s=a", "s=b"])).toThrow("takes one value");
    expect(() => read(["rows.1.id=a"])).toThrow("skips an item");
    expect(() => read(['{"s":"a=b"}'])).toThrow("--args");
  });
});

describe("list", () => {
  test("shows signatures and shares of the context", async () => {
    const { stdout } = await project.command(["list"]);
    expect(stdout).toContain(
      "ship(to: { zip: string, floor?: number }, tags?: string[], weights?: number[], express?: boolean, note?: string | null): {",
    );
    expect(stdout).toMatch(
      /fail\(how\?: "tool" \| "protocol" \| "exit" \| "wait" = "tool"\): void {2}~\d+ tokens, \d+%\n {4}Fail\.\n/,
    );
    expect(stdout).toMatch(/Ship a parcel\. …\n.*env:\/\/\{name\}.*review\(code: string\).*About \d+ tokens/s);
  });

  test("--json gives the advertised lists", async () => {
    const { tools, resourceTemplates, prompts, estimatedTokens } = JSON.parse(
      (await project.command(["list", "--json"])).stdout,
    );
    expect([tools[0].inputSchema.required, resourceTemplates[0].uriTemplate, prompts[0].name]).toEqual([
      ["to"],
      "env://{name}",
      "review",
    ]);
    expect(Object.values(estimatedTokens.tools).reduce((a, b) => a + b)).toBe(estimatedTokens.total);
    expect(estimatedTokens.tools.ship).toBeGreaterThan(estimatedTokens.tools.interview);
  });
});
