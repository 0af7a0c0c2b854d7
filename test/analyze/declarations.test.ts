// Each way to declare something, through the built server.
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { buildFile, writeProject } from "../support/build.ts";
import { connectStdio } from "../support/transports.ts";
import { ALL_CAPABILITIES, MODERN } from "../support/wire-client.ts";

const FILES = {
  "tools.ts": `
    import type { Call, Context, Int, Middleware, Next } from "nbmcp";
    import { search, withRetry } from "./lib.ts";

    /** @tool */ export const arrow = (a: number, b = 2) => a + b;
    export * from "./starred.ts";
    export { declared as renamed } from "./lib.ts";
    /** Tagged at the export. @tool */ export { untagged } from "./lib.ts";
    export { scripted } from "./plain.js";
    /** @tool */ export const wrapped = withRetry(search);
    /** @tool */ function later() { return "later"; }
    export { later };
    /** @tool */ export default function fallback() { return "default"; }
    export function notPublic() {}
    const first = <T,>(items: T[]) => items[0];
    /** @tool */ export const instance = first<string>;

    /** @tool */ export function context_first(ctx: Context, { a, b = 1 }: { a: Int; b?: Int }) { return [ctx.signal.aborted, a, b]; }
    /** @tool */ export function context_part(a: string, { locals }: Pick<Context, "locals">) { return [a, ...(locals.trail as string[])]; }
    /** @tool */ export function sole_union(shape: { r: number } | { w: number }) { return Object.keys(shape); }
    /** @tool */ export function sole_record(labels: Record<string, string>) { return Object.keys(labels); }
    /**
     * @tool
     * @param id The id
     * @param point Where to
     */
    export function move(id: string, { x }: { x: number }) { return id + x; }

    /** @tool */
    export async function ask({ elicit }: Context) {
      const answer = await elicit<{ /** Yours. */ age: Int; colour?: "red" | "blue" }>("Who?");
      return answer.action === "accept" ? answer.content.age : -1;
    }

    /** @middleware */
    export const outer: Middleware = (call, next) => { call.locals.trail = ["outer"]; return next(); };
    /** @middleware */
    export function inner(call: Call, next: Next) { (call.locals.trail as string[]).push("inner"); return next(); }

    let greeting = "";
    /** @onStart */ export function start(env: { GREETING: string; TIMES?: Int }) { greeting = env.GREETING.repeat(env.TIMES ?? 1); }
    /** @resource */ export const greet = () => greeting;
    /** @resource docs://logo @mimeType image/png */ export const logo = new Uint8Array([1, 2]);
    /** @resource notes://{id}/{+path}{?page} */
    export function note(id: Int, path: string, page = 1) { return id > 0 ? { id, path, page } : undefined; }

    const ROLE = "reviewer";
    /**
     * @prompt code-review
     * @param language Its language
     */
    export const review = \`As a \${ROLE}, check {language}: {{code}} \` + '{"a": {"b": {language}}}';
    /** @prompt */ export function plan(days: Int, pace: "slow" | "fast" = "slow") { return \`\${days + 1} \${pace}\`; }
    /** @complete review.language @complete note.path */
    export function suggest(ctx: Context, typed: string) { return new Set([typed + "!"]); }
  `,
  "lib.ts": `
    export function withRetry<A extends unknown[], R>(run: (...args: A) => R) { return async (...args: A) => run(...args); }
    /** @param limit Most hits @maximum 5 */
    export function search(query: string, limit = 3) { return query.repeat(limit); }
    /** Tagged where declared. @tool */ export function declared() { return "declared"; }
    export function untagged() { return "untagged"; }
  `,
  "starred.ts": '/** @tool */ export async function starred() { return "starred"; }',
  "plain.js": `
    /**
     * @tool
     * @param {number} n A number
     * @param {string} [unit]
     */
    export function scripted(n, unit) { return n + (unit ?? ""); }
  `,
};

let client: any;
let tools: Record<string, any>;
beforeAll(async () => {
  client = await connectStdio(await buildFile(join(writeProject(FILES), "tools.ts")), {
    env: { GREETING: "hi", TIMES: "2" },
  });
  await client.greet(MODERN, ALL_CAPABILITIES);
  tools = Object.fromEntries((await client.result("tools/list")).tools.map((tool: any) => [tool.name, tool]));
});

const resultOf = async (name: string, args?: object) => {
  const { structuredContent, content } = await client.call(name, args);
  return structuredContent?.result ?? content[0].text;
};
const read = async (uri: string) => (await client.result("resources/read", { uri })).contents[0];

describe("tools", () => {
  test("are the tagged exports, in the order of the source", () => {
    expect(Object.keys(tools).slice(0, 9)).toEqual([
      "arrow",
      "starred",
      "renamed",
      "untagged",
      "scripted",
      "wrapped",
      "later",
      "fallback",
      "instance",
    ]);
    expect(tools.notPublic).toBeUndefined();
    expect([tools.renamed.description, tools.untagged.description]).toEqual([
      "Tagged where declared.",
      "Tagged at the export.",
    ]);
  });

  test.each([
    ["arrow", { a: 1 }, 3],
    ["starred", {}, "starred"],
    ["renamed", {}, "declared"],
    ["untagged", {}, "untagged"],
    ["scripted", { n: 2 }, "2"],
    ["wrapped", { query: "a" }, "aaa"],
    ["later", {}, "later"],
    ["fallback", {}, "default"],
    ["instance", { items: ["x"] }, "x"],
    ["context_first", { a: 5 }, [false, 5, 1]],
    ["context_part", { a: "a" }, ["a", "outer", "inner"]],
    ["sole_union", { shape: { w: 1 } }, ["w"]],
    ["sole_record", { labels: { env: "prod" } }, ["env"]],
    ["move", { id: "a", point: { x: 1 } }, "a1"],
  ])("%s answers", async (name, args, expected) => {
    expect(await resultOf(name, args)).toEqual(expected);
  });

  test("a wrapped function keeps the constraints of its own comment", async () => {
    expect(await client.call("wrapped", { query: "a", limit: 6 })).toMatchObject({ isError: true });
  });

  test("a destructured elicit asks with the form of its type", async () => {
    let schema: any;
    client.answer = ({ params }: any) => {
      schema = params.requestedSchema;
      return { action: "accept", content: { age: 30 } };
    };
    expect(await resultOf("ask")).toBe(30);
    expect(schema).toMatchObject({
      properties: { age: { type: "integer", description: "Yours." }, colour: { enum: ["red", "blue"] } },
      required: ["age"],
    });
  });
});

describe("resources", () => {
  test("may be functions or constants, with a default URI", async () => {
    expect(await read("resource://greet")).toMatchObject({ text: "hihi" });
    expect(await read("docs://logo")).toMatchObject({ blob: "AQI=", mimeType: "image/png" });
  });

  test("read a template's variables as their types", async () => {
    expect(JSON.parse((await read("notes://7/a/b?page=2")).text)).toEqual({ id: 7, path: "a/b", page: 2 });
    await expect(read("notes://0/a")).rejects.toThrow(/not found/i);
  });
});

describe("prompts", () => {
  const textOf = async (name: string, args: object) =>
    (await client.result("prompts/get", { name, arguments: args })).messages[0].content.text;

  test("a constant's variables are its arguments, and other braces are text", async () => {
    const [listed] = (await client.result("prompts/list")).prompts;
    expect(listed.arguments).toEqual([{ name: "language", description: "Its language", required: true }]);
    expect(await textOf("code-review", { language: "Go" })).toBe('As a reviewer, check Go: {code} {"a": {"b": Go}}');
  });

  test("a function's arguments are read as their types", async () => {
    expect(await textOf("plan", { days: "2" })).toBe("3 slow");
  });

  test.each([
    [{ type: "ref/prompt", name: "code-review" }, "language"],
    [{ type: "ref/resource", uri: "notes://{id}/{+path}{?page}" }, "path"],
  ])("one function completes several arguments: %j", async (ref, name) => {
    const { completion } = await client.result("completion/complete", { ref, argument: { name, value: "g" } });
    expect(completion.values).toEqual(["g!"]);
  });
});
