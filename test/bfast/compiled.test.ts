import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { decode, encode } from "../../runtime/bfast/index.ts";
import { compile } from "./compile.ts";
import { manyKeys, rows, seeded, toHex } from "./samples.ts";

const [string, number, boolean, nil, absent, unknown, date] = "string number boolean null undefined unknown date"
  .split(" ")
  .map((kind) => ({ kind }));
const literal = (value) => ({ kind: "literal", value });
const array = (items) => ({ kind: "array", items });
const union = (...members) => ({ kind: "union", members });
const ref = (name) => ({ kind: "ref", name });
const floats = { kind: "typedArray", class: "Float64Array" };

/** A name that ends in `?` is optional. */
function object(properties, indexes: object[] = []) {
  const declared = Object.entries(properties).map(([name, shape]) => ({
    name: name.replace(/\?$/, ""),
    optional: name.endsWith("?"),
    shape,
  }));
  return { kind: "object", properties: declared, indexes };
}

const LONG_KEY = "k".repeat(256);
const ODD_KEY = '"`${x}\\\n';

const types = {
  Row: object({ id: number, name: string, value: number, ok: boolean }),
  Tree: object({ "children?": array(ref("Tree")) }),
  Mixed: union(
    nil,
    number,
    object({ a: number, "inner?": ref("Mixed") }),
    object({ b: string, "inner?": object({ "a?": unknown, "c?": boolean }) }),
    object({ kind: literal("x"), "c?": array(ref("Mixed")) }),
    array(object({ a: number })),
    array(ref("Mixed")),
  ),
};

const shapes = {
  rows: array(ref("Row")),
  tree: ref("Tree"),
  mixed: ref("Mixed"),
  rich: object({
    "when?": date,
    "big?": { kind: "bigint" },
    "link?": { kind: "url" },
    "bytes?": { kind: "bytes", class: "Buffer" },
    "buffer?": { kind: "bytes", class: "ArrayBuffer" },
    "floats?": union(floats, nil),
    "shorts?": { kind: "typedArray", class: "Int16Array", maxItems: 2 },
    "longs?": { kind: "typedArray", class: "BigUint64Array" },
    "tags?": { kind: "set", items: string },
    "byId?": { kind: "map", key: number, value: union(object({ a: number }), absent) },
    "pair?": { kind: "tuple", leading: [string, object({ a: number })], required: 1, trailing: [] },
    "money?": { kind: "toJSON", returns: object({ cents: number }) },
    "checked?": { kind: "raw", schema: {}, declared: object({ a: number }) },
    "count?": { kind: "number", integer: true, minimum: 0 },
    "secret?": { kind: "never" },
    "extra?": unknown,
  }),
  names: object({ "constructor?": string, "__proto__?": number, [`${ODD_KEY}?`]: nil, [`${LONG_KEY}?`]: number }),
  record: object({ total: number }, [{ keyPattern: "^k", value: union(number, object({ a: number })) }]),
  wide: object(Object.fromEntries(Object.keys(manyKeys(700)).map((key) => [key, number]))),
  tagged: array(
    union(object({ kind: literal("dot") }), object({ kind: literal("box"), side: number }), date, string, absent),
  ),
  overlapping: union(object({ id: number, name: string }), object({ id: number, email: string, age: number })),
  nothing: absent,
};

let compiled: any;
let BrokenValue: any;
beforeAll(async () => {
  ({ compiled, BrokenValue } = await compile(types, shapes));
});

const sent = (name, value) => decode(compiled[name].encode(value));

test("gives the same packet as the untyped encoder", () => {
  expect(toHex(compiled.rows.encode(rows(300)))).toBe(toHex(encode(rows(300))));
  expect(toHex(compiled.wide.encode(manyKeys(700)))).toBe(toHex(encode(manyKeys(700))));
});

test("sends each kind of value", () => {
  const value = {
    when: new Date(5),
    big: 2n ** 60n,
    link: new URL("https://example.com/"),
    bytes: Buffer.from([1]),
    buffer: Uint8Array.of(2).buffer,
    floats: Float64Array.of(Number.NaN, 0.5),
    shorts: Int16Array.of(-1),
    longs: BigUint64Array.of(9n),
    tags: new Set(["a"]),
    byId: new Map().set(1, { a: 1, hidden: 1 }).set(2, undefined),
    pair: ["a", { a: 1, hidden: 1 }],
    money: { toJSON: () => ({ cents: 5, hidden: 1 }) },
    checked: { a: 1, hidden: 1 },
    count: undefined,
    extra: { any: [new Date(6)] },
    hidden: 1,
  };
  expect(sent("rich", value)).toStrictEqual({
    when: new Date(5),
    big: 2n ** 60n,
    link: "https://example.com/",
    bytes: Uint8Array.of(1),
    buffer: Uint8Array.of(2),
    floats: Float64Array.of(Number.NaN, 0.5),
    shorts: Float64Array.of(-1),
    longs: [9],
    tags: ["a"],
    byId: { 1: { a: 1 }, 2: null },
    pair: ["a", { a: 1 }],
    money: { cents: 5 },
    checked: { a: 1 },
    extra: { any: [new Date(6)] },
  });
});

class Reading {
  id = 1;
  name = "a";
  ok = true;
  get value() {
    return 2;
  }
}

const oddNames = { ["__proto__"]: 1, [ODD_KEY]: null };
const person = { id: 1, name: "a", email: "b", age: 2 };

test.each([
  ["rows", [new Reading()], [{ id: 1, name: "a", value: 2, ok: true }]],
  ["rich", { pair: ["a", undefined], floats: null }, { floats: null, pair: ["a"] }],
  ["names", {}, {}],
  ["names", oddNames, oddNames],
  ["record", { total: 1, k1: { a: 1, hidden: 1 }, k2: undefined, hidden: 1 }, { total: 1, k1: { a: 1 } }],
  ["record", { total: 1, ...manyKeys(400) }, { total: 1, ...manyKeys(400) }],
  ["tagged", [{ kind: "dot", side: 1 }, "a", undefined, new Date(0)], [{ kind: "dot" }, "a", null, new Date(0)]],
  ["overlapping", { ...person, hidden: 1 }, person],
  ["overlapping", { ...person, age: "unknown" }, { id: 1, name: "a" }],
  ["nothing", undefined, null],
])("sends only what %s declares (%#)", (name, value, expected) => {
  expect(JSON.stringify(sent(name, value))).toBe(JSON.stringify(expected));
});

test("keys that one value adds to the table stay out of the next packet", () => {
  compiled.record.encode({ total: 1, kPrivate: 1 });
  expect(toHex(compiled.record.encode({ total: 1 }))).not.toContain(toHex("kPrivate"));
});

test("in overlapping unions, it keeps and refuses exactly what JSON does", () => {
  const { value } = fc.letrec((tie) => {
    const members = {
      a: fc.oneof(fc.nat(), fc.constant("a")),
      b: fc.string(),
      c: tie("value"),
      inner: tie("value"),
      kind: fc.constantFrom("x", "y"),
      hidden: fc.nat(),
    };
    const objects = { weight: 4, arbitrary: fc.record(members, { requiredKeys: [] }) };
    return {
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, 1, true),
        objects,
        fc.array(tie("value"), { maxLength: 2 }),
      ),
    };
  });
  const outcomes = new Set();
  const attempt = (work) => {
    try {
      return { sent: work() };
    } catch (error) {
      expect(error).toBeInstanceOf(BrokenValue);
      return { refusedAt: (error as Error).message.split(" ")[0] };
    }
  };
  fc.assert(
    fc.property(value, (each) => {
      const expected = attempt(() => JSON.parse(compiled.mixed.json(each)));
      expect(attempt(() => sent("mixed", each))).toEqual(expected);
      outcomes.add(Object.keys(expected)[0]);
    }),
    { ...seeded, numRuns: 2000 },
  );
  expect(outcomes.size).toBe(2);
});

const cycle: any = { children: [] };
cycle.children.push(cycle);
const mixedCycle: any = { a: 1 };
mixedCycle.inner = mixedCycle;
const row = rows(1)[0];

test.each([
  ["rows", {}, "result should be an array of objects, but is an object"],
  ["rows", [row, { ...row, value: Number.NaN }], "result[1].value should be a number, but is NaN"],
  ["rows", [{ id: 1 }], "result[0].name should be a string, but is missing"],
  ["rows", new Array(1), "result[0] should be an object, but is missing"],
  ["tree", cycle, "is part of a cycle"],
  ["mixed", mixedCycle, "is part of a cycle"],
  ["rich", { when: new Date(Number.NaN) }, "result.when is not a valid Date"],
  ["rich", { when: new Date(2 ** 50) }, "result.when is a Date outside B-FAST's years"],
  ["rich", { big: 2n ** 64n }, "result.big is a bigint outside"],
  ["rich", { longs: BigUint64Array.of(2n ** 63n) }, "result.longs[0] is a bigint outside"],
  ["rich", { floats: [1] }, "result.floats is not null or a Float64Array"],
  ["rich", { shorts: new Int16Array(3) }, "result.shorts is not an array of at most 2"],
  ["rich", { byId: new Map().set(1, undefined).set("a", undefined) }, "result.byId is not a Map whose keys"],
  ["rich", { pair: [] }, "result.pair is not an array of 1 to 2"],
  ["rich", { count: -1 }, "result.count is not an integer of at least 0"],
  ["rich", { secret: "a" }, "result.secret is not absent"],
  ["rich", { extra: [Symbol()] }, "result.extra[0] is a symbol"],
  ["names", { [LONG_KEY]: 1 }, "has a name past B-FAST's limit of 255 bytes"],
  ["record", { total: 1, k1: "a" }, "result.k1 is not"],
  ["tagged", [{ kind: "star" }], 'result[0].kind is not one of "dot", "box"'],
  ["overlapping", { id: 1, email: "b", age: null }, "result.age should be a number, but is null"],
])("refuses a broken %s, with its path (%#)", (name, value, message) => {
  expect(() => compiled[name].encode(value)).toThrow(BrokenValue);
  expect(() => compiled[name].encode(value)).toThrow(message);
});
