// A server of many tools holds its list compressed, and the code of like functions once. No client can tell.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildSource, ROOT } from "../support/build.ts";
import { connectStdio } from "../support/transports.ts";
import { checkedServer } from "../values/checked-server.ts";

const COUNT = 140;
const NUMBERS = Array.from({ length: COUNT }, (_, number) => number);
const descriptionOf = (number) => `Tool ${number}: ${'"é" \\ 😀 '.repeat(800)}end`;

const isNumbered = ({ name }) => /^tool\d/.test(name);

const numbered = NUMBERS.map(
  (number) => `/**
    * ${descriptionOf(number)}
    * @tool @unchecked @paged @fields
    * @toolset ${number % 2 ? "odd" : "even"}
    */
    export function tool${number}(input: { /** @maximum ${10 + number} */ key${number}: number }): { id: number; own${number}: { name: string } } {
      return { id: input.key${number}, own${number}: { name: "n${number}", hidden: 1 }, hidden: 1 } as any;
    }`,
).join("\n");

const FIXTURE = join(ROOT, "test/fixtures/type-structures");
const LINKS = Array.from({ length: 250 }, (_, number) => number);
const WORDS = Array.from({ length: 2000 }, (_, number) => `"a rather long word, which is number ${number}"`);

const source = `${numbered}
  export * from ${JSON.stringify(join(FIXTURE, "tools.ts"))};
  ${LINKS.map((number) => `interface Link${number} { next?: Link${(number + 1) % LINKS.length} }`).join("\n")}
  interface Even { odd?: Odd; even: true }
  interface Odd { even?: Even; odd: true }
  /** @tool */ export function linked(input: { link?: Link0; even?: Even }) { return input; }
  /** @tool */ export function choose(word: ${WORDS.join(" | ")}) { return { word }; }
  /** @tool */ export function inherited(input: { __proto__: "a" | "b"; odd?: { "a\\n\\u2028b": number } }) { return input; }
  /** @resource notes://{id} */ export function note(id: "a" | "b") { return { id }; }
  /** @prompt */ export function greet(name: string) { return "Hello " + name; }`;

let server: string;
beforeAll(async () => {
  server = await buildSource(source);
});

test("the file is smaller than its list, which arrives whole", async () => {
  const { tools } = await connectStdio(server).result("tools/list");
  expect(tools.filter(isNumbered).map(({ description }) => description)).toEqual(NUMBERS.map(descriptionOf));
  expect(readFileSync(server).length).toBeLessThan(JSON.stringify(tools).length);
});

test("a toolset narrows that list", async () => {
  const { tools } = await connectStdio(server, { args: ["--toolsets", "odd"] }).result("tools/list");
  expect(tools.filter(isNumbered).map(({ name }) => name)).toEqual(
    NUMBERS.filter((number) => number % 2).map((number) => `tool${number}`),
  );
});

test("tools whose code stands once keep their own function, arguments, limits and fields", async () => {
  expect(readFileSync(server, "utf8").match(/nextCursor:"nextCursor"/g).length).toBe(1);
  const client = connectStdio(server);
  for (const number of NUMBERS) {
    const call = (args) => client.call(`tool${number}`, { [`key${number}`]: 7, ...args });
    const own = { [`own${number}`]: { name: `n${number}` } };
    expect((await call({})).structuredContent).toEqual({ id: 7, ...own });
    expect((await call({ fields: [`own${number}.name`] })).structuredContent).toEqual(own);
    expect((await call({ [`key${number + 1}`]: 1 })).isError).toBe(true);
    expect((await call({ [`key${number}`]: 10 + number })).isError).toBeFalsy();
    expect((await call({ [`key${number}`]: 11 + number })).content[0].text).toContain(`at most ${10 + number},`);
  }
});

test("every structure is taken, refused and written as in a small server", async () => {
  const checked = await checkedServer(server);
  const cases = JSON.parse(readFileSync(join(FIXTURE, "cases.json"), "utf8"));
  for (const [tool, { echoes = [], gives = [], refuses = [] }] of Object.entries<any>(cases)) {
    for (const args of echoes) await checked.echoes(tool, args);
    for (const [args, result] of gives) expect(await checked.gives(tool, args)).toEqual(result);
    for (const [args, part] of refuses) expect(await checked.refuses(tool, args)).toContain(part);
  }
  await checked.echoes("linked", { link: { next: { next: {} } }, even: { even: true, odd: { odd: true } } });
  expect(await checked.refuses("linked", { even: { even: true, odd: {} } })).toContain("even.odd.odd: missing");
  await checked.echoes("choose", { word: JSON.parse(WORDS.at(-1)) });
  await checked.echoes("inherited", JSON.parse('{"__proto__":"a","odd":{"a\\n\u2028b":1}}'));
  expect(await checked.refuses("inherited", {})).toContain("__proto__: missing");
});

test("resources, prompts and completions are merged too", async () => {
  const client = connectStdio(server);
  expect((await client.result("resources/read", { uri: "notes://b" })).contents[0].text).toBe('{"id":"b"}');
  const { messages } = await client.result("prompts/get", { name: "greet", arguments: { name: "Ada" } });
  expect(messages[0].content.text).toBe("Hello Ada");
  const ref = { type: "ref/resource", uri: "notes://{id}" };
  const { completion } = await client.result("completion/complete", { ref, argument: { name: "id", value: "" } });
  expect(completion.values).toEqual(["a", "b"]);
});
