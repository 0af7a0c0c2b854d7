import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Analyzer } from "../../generator/analyze/index.ts";
import { writeProject } from "../support/build.ts";
import { analyzeFiles, diagnosticsOf, propertiesOf } from "./support.ts";

test("a later reading sees what changed, also after a fault", () => {
  const folder = writeProject({
    "tools.ts": 'import type { Id } from "./id.ts";\n/** @tool */\nexport function get(id: Id) {}',
    "id.ts": "export type Id = string;",
    "unused.ts": "",
    "tsconfig.json": '{ "extends": "./base.json" }',
    "base.json": "{}",
  });
  const analyzer = new Analyzer({ entry: join(folder, "tools.ts") });
  const kindOfId = () => propertiesOf(analyzer.analyze().model.tools[0]?.input).id.kind;
  expect(kindOfId()).toBe("string");

  writeFileSync(join(folder, "id.ts"), "export type Id = symbol;");
  expect(diagnosticsOf(analyzer).map(({ code }) => code)).toEqual(["NB104"]);
  expect(analyzer.files).toEqual(["id.ts", "tools.ts", "tsconfig.json", "base.json"].map((name) => join(folder, name)));

  writeFileSync(join(folder, "id.ts"), "export type Id = number;");
  expect(kindOfId()).toBe("number");
});

test("but for places, the model is the same from any folder", () => {
  const files = {
    "a.ts": "export interface Item { next?: Item; a: 1 }",
    "b.ts": "export interface Item { next?: Item; b: 1 }",
    "tools.ts":
      '/** @tool */\nexport function f(a: import("./a.ts").Item, b: import("./b.ts").Item) { return { a, b }; }',
  };
  const [first, second] = [analyzeFiles(files), analyzeFiles(files)].map(({ model, folder }) =>
    JSON.stringify(model, (key, value) => (key === "file" ? value.slice(folder.length) : value)),
  );
  expect(first).toBe(second);
  expect(Object.keys(JSON.parse(first as string).types)).toHaveLength(4);
});

test("each elicit call gets its form's index, on the same lines, and nothing else changes", () => {
  const source = (name: string, age: string) => `import type { Context } from "nbmcp";
    interface Name { name: string }
    const other = { elicit: (text: string) => text, log: 1 };
    export async function ask(ctx: Context | undefined, { elicit: question, log }: Context) {
      await ctx?.elicit<Name>(${name}
        other.elicit("Who?"));
      await question<{ age: number }>(${age}String(await ctx!["elicit"]<Name>(${name}"Again?")));
    }`;
  const { model, rewrittenSources, folder } = analyzeFiles({
    "ask.ts": source("", ""),
    "tools.ts": 'import "./ask.ts";\n/** @tool */\nexport function f() {}',
  });
  expect([...rewrittenSources]).toEqual([[join(folder, "ask.ts"), source("0, ", "1, ")]]);
  expect(model.forms.map((form) => Object.keys(propertiesOf(form)))).toEqual([["name"], ["age"]]);
  expect(model.contextUses.map(({ member, place }) => `${place.line} ${member}`)).toEqual([
    "4 elicit",
    "4 log",
    "5 elicit",
    "7 elicit",
  ]);
});
