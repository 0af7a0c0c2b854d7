import { beforeAll, describe, expect, test } from "vitest";
import { decodeMcpResource } from "../../runtime/bfast/index.ts";
import { buildSource } from "../support/build.ts";
import { connectOfficial, ERAS } from "../support/official.ts";
import { connectOver, connectStdio } from "../support/transports.ts";
import { LEGACY_VERSIONS, MODERN } from "../support/wire-client.ts";
import { isPlain } from "./samples.ts";

const SOURCE = `
interface User { id: number; name: string }
const stored = (id: number) => ({ id, name: "user", passwordHash: "secret" });
const users = (count: number): User[] => Array.from({ length: count }, (_, id) => stored(id));

/** @tool @bfast */
export async function packed(count: number) { return users(count); }
/** @tool @bfast raw */
export function plain(count: number) { return users(count); }
/** @tool @bfast raw */
export function tiny() { return { a: 1 }; }
/** @tool @bfast */
export function one(): User { return stored(1); }
/** @tool @bfast */
export function text() { return "é😀"; }
/** @tool @bfast */
export function scalar() { return 5; }
/** @tool @bfast */
export function untyped(): unknown { return { at: new Date(5), n: 2n ** 60n }; }
/** @tool @bfast raw */
export function embedding() { return Float32Array.of(0.5, -1, 2); }
/** @tool @bfast */
export function broken(): { rows: User[] } { return { rows: [stored(0), stored(NaN)] }; }
/** @tool @bfast */
export function tooWide() { return { total: 2n ** 64n }; }

/** @resource data://users @bfast */
export function everyone() { return users(100); }
/** @resource data://users/{id} @bfast raw */
export function someone(id: number): User | undefined { return id < 10 ? stored(id) : undefined; }
/** @resource data://logo @bfast */
export const logo = Uint8Array.of(1, 2);

/** @tool @bfast */
export async function* pages(count: number) {
  for (let page = 0; page < count; page++) yield { page, at: new Date(page), users: users(40) };
}
/** @tool @bfast raw */
export function* plainPages() { yield users(40); }
/** @tool @bfast */
export function* brokenPages(): Generator<User> { yield stored(0); yield stored(NaN); }
/** @tool @bfast */
export function* silence() { for (let i = 0; i < 40; i++) yield new Float64Array(1_000_000); }
`;

const users = (count) => Array.from({ length: count }, (_, id) => ({ id, name: "user" }));
const page = (index) => ({ page: index, at: new Date(index), users: users(40) });
const packetOf = (result) => Buffer.from(result.content[1].resource.blob, "base64");
const STREAM = { progressToken: "s", "nbmcp/stream": true };

let file: string;
let client: any;
beforeAll(async () => {
  file = await buildSource(SOURCE);
  client = await connectStdio(file).greet(MODERN);
});

describe("a tool", () => {
  test.each([...LEGACY_VERSIONS, MODERN])("gives a summary and an embedded packet on %s", async (version) => {
    const { content, structuredContent } = await (await connectStdio(file).greet(version)).call("tiny");
    const uri = "bfast://tool/tiny/output";
    expect(structuredContent).toBeUndefined();
    expect(content).toEqual([
      {
        type: "text",
        text: `[B-FAST binary payload (1 items): 15 bytes (uncompressed) available in embedded resource '${uri}']`,
      },
      { type: "resource", resource: { uri, mimeType: "application/x-bfast", blob: "QkYAAQEAAWFwAAAAADF/" } },
    ]);
  });

  test("is compressed unless it is raw, and sends only declared keys either way", async () => {
    const [packed, plain] = await Promise.all(["packed", "plain"].map((name) => client.call(name, { count: 500 })));
    expect(decodeMcpResource(packed)).toEqual(users(500));
    expect(decodeMcpResource(plain)).toEqual(users(500));
    expect(packetOf(packed).length).toBeLessThan(packetOf(plain).length / 3);
    expect(packetOf(plain).toString()).not.toMatch(/passwordHash|secret/);
  });

  test.each([
    ["one", { id: 1, name: "user" }, " (2 items)", "compressed with LZ4"],
    ["text", "é😀", " (2 items)", "compressed with LZ4"],
    ["scalar", 5, "", "compressed with LZ4"],
    ["untyped", { at: new Date(5), n: 2n ** 60n }, " (2 items)", "compressed with LZ4"],
    ["embedding", Float64Array.of(0.5, -1, 2), " (3 items)", "uncompressed"],
  ])("%s sends its value unwrapped, and sums up what was sent", async (name, value, items, form) => {
    const result = await client.call(name);
    expect(decodeMcpResource(result)).toStrictEqual(value);
    expect(result.content[0].text).toContain(`payload${items}: ${packetOf(result).length} bytes (${form})`);
  });

  test.each([
    ["broken", "result.rows[1].id should be a number, but is NaN"],
    ["tooWide", "result.total is a bigint outside B-FAST's signed 64 bits"],
  ])("%s gives an error with the path", async (name, message) => {
    const result = await client.call(name);
    expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining(message) }] });
  });
});

describe("a resource", () => {
  const read = (uri) => client.result("resources/read", { uri });

  test("is listed as B-FAST", async () => {
    const { resources } = await client.result("resources/list");
    const { resourceTemplates } = await client.result("resources/templates/list");
    const types = [...resources, ...resourceTemplates].map(({ mimeType }) => mimeType);
    expect(types).toEqual(Array(3).fill("application/x-bfast"));
  });

  test.each([
    ["data://users", users(100)],
    ["data://users/3", { id: 3, name: "user" }],
    ["data://logo", Uint8Array.of(1, 2)],
  ])("%s is one blob under its own URI", async (uri, value) => {
    const result = await read(uri);
    expect(result.contents).toEqual([{ uri, mimeType: "application/x-bfast", blob: expect.any(String) }]);
    expect(decodeMcpResource(result)).toStrictEqual(value);
  });

  test("that returns nothing is not found", async () => {
    await expect(read("data://users/10")).rejects.toThrow(/not found/i);
  });
});

describe("a generator", () => {
  test.each([0, 1, 5])("of %i chunks is collected into one packet with their list", async (count) => {
    const result = await client.call("pages", { count });
    expect(decodeMcpResource(result)).toStrictEqual(Array.from({ length: count }, (_, index) => page(index)));
    expect(result.content[0].text).toContain(`(${count} items)`);
  });

  test("that is raw stays so when collected", async () => {
    const result = await client.call("plainPages");
    expect([isPlain(packetOf(result)), decodeMcpResource(result)]).toEqual([true, [users(40)]]);
  });

  test.each(["stdio", "http"] as const)("streams a packet for each chunk over %s", async (transport) => {
    const reader = await (await connectOver(transport, file)).greet(MODERN);
    const result = await reader.call("pages", { count: 3 }, STREAM);
    const chunks = reader.notifications("notifications/progress").map(({ _meta }) => _meta["nbmcp/chunk"]);
    expect(chunks.map((chunk) => decodeMcpResource(chunk))).toStrictEqual([page(0), page(1), page(2)]);
    expect([result._meta["nbmcp/chunks"], decodeMcpResource(result)]).toEqual([3, []]);
  });

  test("with a broken chunk gives an error", async () => {
    const result = await client.call("brokenPages", {}, STREAM);
    expect(() => decodeMcpResource(result)).toThrow("id should be a number, but is NaN");
  });

  test("whose small packets unpack to too much is refused, naming streaming", async () => {
    const result = await client.call("silence");
    expect(() => decodeMcpResource(result)).toThrow(/256 MiB.*nbmcp\/stream/s);
  });
});

test.each(ERAS)("the official %s client takes the results", async (era) => {
  const official = await connectOfficial(era, file);
  const { tools } = await official.listTools();
  expect(tools.filter((tool) => tool.outputSchema)).toEqual([]);
  expect(decodeMcpResource(await official.callTool({ name: "packed", arguments: { count: 9 } }))).toEqual(users(9));
  expect(decodeMcpResource(await official.readResource({ uri: "data://users" }))).toEqual(users(100));
});
