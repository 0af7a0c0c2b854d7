// One server holds the same items for every library, each typed from that library's schemas in libraries/.
import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { buildFile, scratchFolder, writeProject } from "../support/build.ts";
import { onCleanUp } from "../support/clean-up.ts";
import { modernHeaders, rpc } from "../support/http.ts";
import { runToExit } from "../support/process.ts";
import { connectStdio } from "../support/transports.ts";
import { MODERN, modernMeta } from "../support/wire-client.ts";

const LIBRARIES = readdirSync(join(import.meta.dirname, "libraries"))
  .filter((file) => file !== "refinements.ts")
  .map((file) => file.slice(0, -".ts".length))
  .concat("zod3");

/** Both versions of zod take the same schemas. */
const ZOD3 = readFileSync(join(import.meta.dirname, "libraries/zod4.ts"), "utf8").replace('"zod"', '"zod3"');

const portableItems = (library: string) => `
import type { Context } from "nbmcp";
import type { Booking, Measured, Name, Unmeasured } from "./${library}.ts";

/** @tool */
export const book = (booking: Booking) => JSON.stringify(booking);

/** @tool */
export const register = (args: { team: { members: Name[] }; since?: Date }) => JSON.stringify(args);

/** @tool */
export const measure = (given: Measured, sent: Unmeasured) => JSON.stringify([given, sent]);

/** @tool */
export const receipt = (): Booking => ({ city: "Oslo", nights: 1, amount: 5 });

/** @prompt */
export const plan = (booking: Booking) => JSON.stringify(booking);

/** @resource ${library}://users/{name} */
export const user = (name: Name) => "user " + name;
`;

const nodeItems = (library: string) => `${portableItems(library)}
/** @tool */
export const ask = async (ctx: Context) => JSON.stringify(await ctx.elicit<{ name: Name }>("Who?"));

/** @tool @concurrency cpu */
export const work = (name: Name, given: Measured) => JSON.stringify([name, given]);

/** @tool @task required */
export const later = (name: Name, given: Measured) => JSON.stringify([name, given]);
`;

const OTHER_ITEMS = `
import type { Static } from "@sinclair/typebox";
import type { tags } from "@typia/interface";
import * as v from "valibot";
import * as yup from "yup";
import { checks } from "./refinements.ts";
import type { Email } from "./typebox0.ts";
${LIBRARIES.map((library, index) => `import type { Name as Name${index} } from "./${library}.ts";`).join("\n")}

/** @onStart */
export function start(config: { ${LIBRARIES.map((_, index) => `NAME_${index}?: Name${index}`).join("; ")} }) {}

/** @tool */
export const checked = (name: string) => String(checks.filter((each) => each === name).length);

/** @tool */
export const mail = (to: Static<typeof Email>) => to;

const Hex = v.pipe(v.string(), v.regex(/^x[0-9a-f]+$/i));

/** @tool */
export const hex = (text: v.InferOutput<typeof Hex>) => text;

const Order = yup.object({ count: yup.number().min(1).required(), note: yup.string().default("none") });

/** @tool */
export const order = (order: yup.InferType<typeof Order>) => JSON.stringify(order);

/** @tool */
export const tagged = (
  age: number & tags.Maximum<150> & tags.Type<"uint32"> & tags.Default<30>,
  codes: (string & tags.Pattern<"^[A-Z]+$"> & tags.MinLength<2>)[] & tags.MaxItems<2>,
) => "fits";
`;

function project(items: (library: string) => string, others = "") {
  const modules = LIBRARIES.map((library) => [`${library}-items.ts`, items(library)]);
  const exports = LIBRARIES.map((library) => `export * as ${nameOf(library)} from "./${library}-items.ts";`);
  const folder = writeProject({
    ...Object.fromEntries(modules),
    "zod3.ts": ZOD3,
    "tools.ts": exports.join("\n") + others,
  });
  cpSync(join(import.meta.dirname, "libraries"), folder, { recursive: true });
  symlinkSync(join(import.meta.dirname, "node_modules"), join(folder, "node_modules"));
  return join(folder, "tools.ts");
}

const nameOf = (library: string) => library.replace("-", "_");
const TASKS = { elicitation: {}, extensions: { "io.modelcontextprotocol/tasks": {} } };

let file: string;
let client: ReturnType<typeof connectStdio>;
let tools: Record<string, any>;
let callRemotely: (name: string, args: object) => Promise<any>;

beforeAll(async () => {
  file = await buildFile(project(nodeItems, OTHER_ITEMS));
  client = await connectStdio(file).greet(MODERN, TASKS);
  tools = Object.fromEntries((await client.result("tools/list")).tools.map((tool: any) => [tool.name, tool]));

  vi.spyOn(console, "error").mockImplementation(() => {});
  onCleanUp(() => vi.restoreAllMocks());
  const outfile = join(scratchFolder(), "server.mjs");
  const entry = project(portableItems);
  const { default: handler } = await import(
    /* @vite-ignore */ `${pathToFileURL(await buildFile(entry, { target: "fetch", outfile }))}`
  );
  callRemotely = async (name, args) => {
    const message = rpc("tools/call", { name, arguments: args, _meta: modernMeta() });
    const headers = { ...modernHeaders(message), "content-type": "application/json", authorization: "Bearer token" };
    const request = new Request("http://localhost/mcp", { method: "POST", body: JSON.stringify(message), headers });
    return ((await (await handler.fetch(request, { NBMCP_TOKEN: "token" })).json()) as any).result;
  };
}, 300_000);

describe.each(LIBRARIES)("%s", (library) => {
  const named = (item: string) => `${nameOf(library)}_${item}`;
  const given = async (tool: string, args: object) => JSON.parse(await client.text(named(tool), args));
  async function problems(tool: string, args: object) {
    const { isError, content } = await client.call(named(tool), args);
    expect(isError).toBe(true);
    return content[0].text
      .replace(`Invalid arguments for ${named(tool)}: `, "")
      .split("\n")
      .sort();
  }

  test("lists descriptions, defaults and constraints", () => {
    const { properties, required } = tools[named("book")].inputSchema;
    expect(required.toSorted()).toEqual(["amount", "city"]);
    expect(properties).toMatchObject({
      // effect 4 counts UTF-16 units, and so advertises the fewest code points that can have two.
      city: { type: "string", minLength: library === "effect4" ? 1 : 2, maxLength: 40, description: "Where to stay" },
      nights: { type: "integer", minimum: 1, maximum: 30, description: "How long. Default: 2." },
      amount: { type: "number", description: "What to pay. Greater than 0." },
      room: { type: "string", enum: expect.arrayContaining(["single", "double"]) },
      guests: { maxItems: 3, items: { properties: { name: { description: "Full name" } }, required: ["name"] } },
    });
    const { members } = tools[named("register")].inputSchema.properties.team.properties;
    expect(members.items).toMatchObject({ type: "string", description: expect.stringMatching(/^A user name/) });
  });

  test("describes a result", () => {
    expect(tools[named("receipt")].outputSchema.properties).toMatchObject({
      city: { description: "Where to stay" },
      guests: { items: { properties: { name: { description: "Full name" } } } },
    });
  });

  test("fills in defaults, after repairing slips", async () => {
    expect(await given("book", { city: "Oslo", amount: 5 })).toEqual({ city: "Oslo", nights: 2, amount: 5 });
    const slips = { city: "Oslo", amount: "5", nights: "3", room: null, guests: '[{"name":"A"}]', toolCallId: "1" };
    expect(await given("book", slips)).toEqual({ city: "Oslo", nights: 3, amount: 5, guests: [{ name: "A" }] });
  });

  test("refuses in the usual form", async () => {
    expect(await problems("book", { amount: -5_000_000, guests: [{ name: 7 }] })).toEqual([
      "amount: expected a number greater than 0, got -5000000.",
      expect.stringMatching(/^city: missing; expected a string of /),
      "guests[0].name: expected a string, got 7.",
    ]);
    expect(await problems("book", { city: "Oslo", amount: 1, night: 9 })).toEqual([
      'night: unknown key. Did you mean "nights"?',
    ]);
  });

  test("runs refinements within a plain type, whose own parts are still revived and checked", async () => {
    expect(await given("register", { team: { members: ["ada"] }, since: "2026-03-01" })).toEqual({
      team: { members: ["ada"] },
      since: "2026-03-01T00:00:00.000Z",
    });
    expect(await problems("register", { team: { members: ["ada", "root"] } })).toEqual([
      expect.stringMatching(/^team\.members\[1\]: .*is taken/),
    ]);
    expect(await problems("register", { team: { members: [7] }, since: "soon" })).toEqual([
      expect.stringMatching(/^since: expected an ISO 8601 date/),
    ]);
  });

  test("runs a refinement once", async () => {
    await given("register", { team: { members: [library] } });
    expect(await client.text("checked", { name: library })).toBe("1");
  });

  test("gives the output or the input, as the function is typed", async () => {
    expect(await given("measure", { given: { text: "abc" }, sent: { text: "abc" } })).toEqual([
      { text: 3 },
      { text: "abc" },
    ]);
  });

  test("validates a prompt's arguments and a template's variables", async () => {
    const get = (args: object) => client.result("prompts/get", { name: named("plan"), arguments: args });
    const { messages } = await get({ city: "Oslo", amount: "5" });
    expect(JSON.parse(messages[0].content.text)).toEqual({ city: "Oslo", nights: 2, amount: 5 });
    await expect(get({ city: "Oslo", amount: "-5" })).rejects.toThrow(/^Invalid .*amount: expected a number/);
    const read = (name: string) => client.result("resources/read", { uri: `${library}://users/${name}` });
    expect((await read("ada")).contents[0].text).toBe("user ada");
    await expect(read("root")).rejects.toThrow(/^Invalid .*name: .*is taken/);
  });

  test("validates the answer to a form", async () => {
    const answer = (name: string) => {
      client.answer = () => ({ action: "accept", content: { name } });
      return client.text(named("ask"), {});
    };
    expect(JSON.parse(await answer("ada"))).toEqual({ action: "accept", content: { name: "ada" } });
    expect(await answer("root")).toMatch(/^The answer does not fit the form: name: .*is taken/);
  });

  test("validates in a worker", async () => {
    expect(await given("work", { name: "ada", given: { text: "ab" } })).toEqual(["ada", { text: 2 }]);
    expect(await problems("work", { name: "root", given: { text: "" } })).toEqual([
      expect.stringMatching(/^name: .*is taken/),
    ]);
  });

  test("validates in a task", async () => {
    const textOf = async (name: string) => {
      const { taskId } = await client.call(named("later"), { name, given: { text: "ab" } });
      const task = () => client.result("tasks/get", { taskId });
      await expect.poll(async () => (await task()).status).not.toBe("working");
      return (await task()).result.content[0].text;
    };
    expect(JSON.parse(await textOf("ada"))).toEqual(["ada", { text: 2 }]);
    expect(await problems("later", { name: "root", given: { text: "" } })).toEqual([
      expect.stringMatching(/^name: .*is taken/),
    ]);
  });

  test("validates behind a fetch handler, and masks what a refinement throws", async () => {
    const register = (name: string) => callRemotely(named("register"), { team: { members: [name] } });
    expect((await register("ada")).isError).toBeUndefined();
    expect((await register("root")).content[0].text).toMatch(/team\.members\[0\]: .*is taken/);
    expect(await register("boom")).toMatchObject({
      isError: true,
      content: [
        { text: expect.stringMatching(/^Internal error \(reference [\w-]+\)\. The server's log has the details\.$/) },
      ],
    });
  });
});

test("every library validates configuration, and no message quotes a value", async () => {
  const env = Object.fromEntries(LIBRARIES.map((_, index) => [`NAME_${index}`, "root"]));
  const { code, stderr } = await runToExit(file, { env });
  expect(code).toBe(1);
  expect(stderr.match(/^ {2}NAME_\d is wrong: expected a string/gm)).toHaveLength(LIBRARIES.length);
  expect(stderr).not.toContain("root");
});

test("TypeBox 0.34 checks a standard format that nobody registered", async () => {
  expect(await client.text("mail", { to: "a@example.org" })).toBe("a@example.org");
  expect(await client.text("mail", { to: "a" })).toMatch(/to: expected a string in email format/);
});

test("a pattern that ignores case is listed with both cases", () => {
  expect(tools.hex.inputSchema.properties.text.pattern).toBe("^[xX][0-9A-Fa-f]+$");
});

test("a Standard Schema with no JSON Schema is listed as its type, and validates", async () => {
  expect(tools.order.inputSchema.properties).toMatchObject({ count: { type: "number" }, note: { type: "string" } });
  expect(JSON.parse(await client.text("order", { count: "2" }))).toEqual({ count: 2, note: "none" });
  expect(await client.text("order", { count: 0 })).toMatch(/count: .*greater than or equal to 1/);
});

test("typia's tags are constraints", async () => {
  expect(tools.tagged.inputSchema.properties).toEqual({
    age: { type: "integer", minimum: 0, maximum: 150, description: "Default: 30." },
    codes: { type: "array", maxItems: 2, items: { type: "string", minLength: 2, pattern: "^[A-Z]+$" } },
  });
  expect(await client.text("tagged", { age: 3, codes: ["AB"] })).toBe("fits");
  expect(await client.text("tagged", { age: -1, codes: ["ab"] })).toMatch(/age: expected an integer.*\ncodes\[0\]: /);
});

test("a server that only returns a schema's type bundles no library", async () => {
  const entry = project(
    () => "export {};",
    `
    import type { Booking } from "./zod4.ts";
    /** @tool */
    export const receipt = (): Booking => ({ city: "Oslo", nights: 1, amount: 5 });`,
  );
  const code = readFileSync(await buildFile(entry, { minify: false }), "utf8");
  expect(code).toContain("Where to stay");
  expect(code).not.toMatch(/node_modules\/zod|runtime\/\S*schema/);
});
