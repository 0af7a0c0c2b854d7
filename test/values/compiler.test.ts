// What other parts of the generator ask of the value compiler, beyond tools' arguments and results.

import { expect, test, vi } from "vitest";
import { describeType, formSchema } from "../../generator/emit/schema/index.ts";
import { ValueCompiler } from "../../generator/emit/values/index.ts";
import { fromBase64, toBase64 } from "../../runtime/values/base64.ts";
import { compile } from "./compile.ts";

const object = (shapes): any => ({
  kind: "object",
  indexes: [],
  properties: Object.entries(shapes).map(([name, shape]) => ({
    name: name.replace("?", ""),
    optional: name.endsWith("?"),
    shape,
  })),
});
const union = (...members): any => ({ kind: "union", members });
const literal = (value, notes = {}) => ({ kind: "literal", value, ...notes });
const number: any = { kind: "number" };

test("types that differ only in their notes share their code", () => {
  const compiler = new ValueCompiler({});
  const first = compiler.accepter(object({ a: number }), "arguments");
  expect(compiler.accepter(object({ a: { ...number, description: "An a" } }), "arguments")).toBe(first);
  expect(compiler.accepter(object({ a: { ...number, minimum: 1 } }), "arguments")).not.toBe(first);
  expect(compiler.reviver(object({ a: number }))).toBeUndefined();
});

test("a lone value is repaired, and keeps keys that only tools' hosts add", async () => {
  const port = { ...number, integer: true, minimum: 1, maximum: 10 };
  const { acceptPort, acceptForm } = await compile({}, (compiler) => ({
    acceptPort: compiler.accepter(port, "value"),
    acceptForm: compiler.accepter(object({ a: number }), "value"),
  }));
  expect(acceptPort("7")).toBe(7);
  expect(acceptPort("11").message).toBe('expected an integer from 1 to 10, got "11".');
  expect(describeType(port, {})).toBe("an integer from 1 to 10");
  expect(acceptForm({ a: 1, sessionId: "x" }).message).toContain("sessionId: unknown key");
});

test("repairing and reviving leave their input as it was", async () => {
  const shape = object({ n: number, list: { kind: "array", items: object({ at: { kind: "date" } }) } });
  const { accept, revive } = await compile({}, (compiler) => ({
    accept: compiler.accepter(shape, "arguments"),
    revive: compiler.reviver(shape),
  }));
  const sent = { n: "1", list: [{ at: "2026-03-01" }] };
  const accepted = accept(sent);
  expect(revive(accepted)).toEqual({ n: 1, list: [{ at: new Date("2026-03-01") }] });
  expect([sent.n, accepted.list[0].at]).toEqual(["1", "2026-03-01"]);
});

test("a form has real defaults, and titles for its choices", () => {
  const form = object({
    size: { ...union(literal("s", { description: "Small" }), literal("l")), default: "s" },
    "extras?": { kind: "array", items: union(literal("a"), literal("b")), maxItems: 1 },
    mail: { kind: "string", format: "email", title: "Mail" },
    code: { kind: "string", patterns: ["^a"], description: "A code" },
  });
  expect(formSchema(form)).toEqual({
    type: "object",
    required: ["size", "mail", "code"],
    properties: {
      size: {
        type: "string",
        default: "s",
        oneOf: [
          { const: "s", title: "Small" },
          { const: "l", title: "l" },
        ],
      },
      extras: { type: "array", items: { type: "string", enum: ["a", "b"] }, maxItems: 1 },
      mail: { type: "string", format: "email", title: "Mail" },
      code: { type: "string", description: "A code. Must match /^a/." },
    },
  });
});

test("base64 is the same where there is no Buffer", () => {
  const bytes = Uint8Array.from({ length: 20_000 }, (_, at) => at * 7).subarray(1);
  const text = toBase64(bytes);
  vi.stubGlobal("Buffer", undefined);
  const without = [toBase64(bytes), fromBase64(text)];
  vi.unstubAllGlobals();
  expect(without).toEqual([text, bytes]);
});

test.each([0, 1, 5000, 20_000, 20_001])("%d decoded bytes fill an ArrayBuffer of their own", (length) => {
  const bytes = Uint8Array.from({ length }, (_, at) => at * 7);
  expect(new Uint8Array(fromBase64(toBase64(bytes)).buffer)).toEqual(bytes);
});
