import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { buildFile, buildSource, writeProject } from "../support/build.ts";
import { connectOfficial, ERAS } from "../support/official.ts";
import { startHttp } from "../support/process.ts";
import { connectHttp, connectStdio } from "../support/transports.ts";
import { MODERN } from "../support/wire-client.ts";

const MIME_TYPE = "text/html;profile=mcp-app";

const FILES = {
  "tools.ts": `
    /** Draws.
     * @tool
     * @view ./chart.ts
     * @connect https://API.example.com/, wss://live.example.com
     * @loads https://*.example.org
     * @meta { "a/b": 1, "ui": { "prefersBorder": true }, "openai/widgetDomain": "https://app.example.com" } */
    export const chart = (): { at: (Date | null)[] } => ({ at: [new Date(0)] });
    /** @tool
     * @toolset extra
     * @view chart.ts */
    export const twin = (): string => "twin";
    /** @tool
     * @scope admin
     * @view ./chart.ts */
    export const guarded = (): string => "guarded";
    /** @tool
     * @toolset basic
     * @viewOnly */
    export const rows = (): string => "rows";
    /** @tool
     * @task optional */
    export const unrelatedTool = (unrelatedArgument: Date): string => "the server's own text";
    /** @resource ui://views/by-hand.html */
    export const byHand = "<p>by hand</p>";
    /** @authenticate */
    export const authenticate = (token: string) => ({ id: token, scopes: [token] });`,
  "chart.ts": `
    import { connect } from "nbmcp/view";
    import { chart } from "./tools.ts";
    // A private remark, on "unrelatedTool".
    connect<typeof chart>().call("rows");
    document.title = "first edition";`,
  "tsconfig.json": '{ "compilerOptions": { "verbatimModuleSyntax": true } }',
};

let folder: string;
let file: string;
beforeAll(async () => {
  folder = writeProject(FILES);
  file = await buildFile(join(folder, "tools.ts"), { name: "shop" });
});

async function metas(client) {
  return Object.fromEntries((await client.result("tools/list")).tools.map(({ name, _meta }) => [name, _meta]));
}

describe.each(ERAS)("for the official %s client", (era) => {
  test("a tool names its view, which has the type and the policy", async () => {
    const client = await connectOfficial(era, file);
    const { extensions } = client.getServerCapabilities();
    expect(extensions["io.modelcontextprotocol/ui"]).toEqual({ mimeTypes: [MIME_TYPE] });
    expect("io.modelcontextprotocol/tasks" in extensions).toBe(era === "modern");

    const [chart, , , rows] = (await client.listTools()).tools;
    const uri = chart._meta.ui.resourceUri;
    expect(uri).toMatch(/^ui:\/\/views\/chart-[0-9a-f]{12}\.html$/);
    expect(chart._meta).toEqual({ "a/b": 1, ui: { resourceUri: uri }, "ui/resourceUri": uri });
    expect(rows._meta).toEqual({ ui: { visibility: ["app"] } });
    const csp = {
      connectDomains: ["https://api.example.com", "wss://live.example.com"],
      resourceDomains: ["https://*.example.org"],
    };
    expect((await client.readResource({ uri })).contents).toEqual([
      {
        uri,
        mimeType: MIME_TYPE,
        text: expect.stringMatching(/^<!DOCTYPE html>.*first edition.*<\/html>$/s),
        _meta: { ui: { csp, prefersBorder: true }, "openai/widgetDomain": "https://app.example.com" },
      },
    ]);
    // This client declared no extension.
    const result = await client.callTool({ name: "chart", arguments: {} });
    expect(result.content).toEqual([{ type: "text", text: '{"at":["1970-01-01T00:00:00.000Z"]}' }]);
    expect((await client.readResource({ uri: "ui://views/by-hand.html" })).contents[0].text).toBe("<p>by hand</p>");
  });
});

test("a view holds nothing of the server, and is in the file once", async () => {
  const client = await connectStdio(file).greet(MODERN);
  const [{ text }] = (await client.result("resources/read", { uri: (await metas(client)).chart.ui.resourceUri }))
    .contents;
  expect(text).toContain('"name":"rows"');
  expect(text).not.toMatch(/unrelated|own text|private remark|twin|guarded|sourceMappingURL/);
  expect(text).not.toContain(folder);
  expect(readFileSync(file, "utf8").match(/first edition/g)).toHaveLength(1);

  // The script is "nbmcp/view", with what restores this result, and two lines.
  const script = /<script type="module">(.*)<\/script>/s.exec(text)[1];
  expect(Buffer.byteLength(script)).toBeLessThan(5000);
});

test("a view knows the tools whose names reach call(), and none that it only mentions", async () => {
  const called = ["direct", "constant", "either", "or", "member", "typed", "wrapped", "spread", "inPage"];
  called.push("asserted", "looped", "mapped", "imported", "ofPackage", "inScript");
  const mentioned = ["label", "compared", "argument", "key", "sibling", "shadowed"];
  const project = writeProject({
    "tools.ts": `
      /** @tool @view ./page.html */ export const show = () => "";
      ${[...called, ...mentioned].map((name) => `/** @tool */ export const ${name} = (text: string) => text;`).join("\n")}`,
    "tsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }',
    "page.html": `<script type="module" src="./main.ts"></script>
      <script type="module">import { run } from "./link.ts"; run(0, "inPage");</script>`,
    "link.ts": `
      import { connect } from "nbmcp/view";
      import type * as tools from "./tools.ts";
      export const view = connect();
      export const NAME = "constant";
      export const run = (tries: number, name: keyof typeof tools) => view.call(name).catch(() => run(tries - 1, name));`,
    "tabs.ts": 'export type Tab = "imported";',
    "plain.js":
      'import { view } from "./link.ts"; for (const name of /** @type {const} */ (["inScript"])) view.call(name);',
    "node_modules/state/index.js": "exports.hold = (value) => [value];",
    "node_modules/state/index.d.ts": "export declare function hold<T>(value: T): [T];",
    "main.ts": `
      import { hold } from "state";
      import { NAME, run, view } from "@/link.ts";
      import type { Tab } from "@/tabs.ts";
      import "./plain.js";
      const { call } = view;
      const NAMES = { used: "member", unused: "sibling" } as const;
      const name = "shadowed";
      const passOn = (...all) => call(...all);
      document.title = "label" + name;
      view.call("direct", "argument", { "key": 1 });
      call(NAME);
      call(location.hash === "compared" ? "either" : "or");
      call(NAMES.used);
      window.onTab = (name: "typed") => call(name);
      run(3, "wrapped");
      passOn("spread");
      call(location.hash as "asserted");
      for (const each of ["looped"] as const) call(each);
      (["mapped"] as const).map((each) => call(each));
      window.onPick = (tab: Tab) => call(tab);
      const [held] = hold<"ofPackage">(location.hash);
      call(held);`,
  });
  const client = await connectStdio(await buildFile(join(project, "tools.ts"))).greet(MODERN);
  const { contents } = await client.result("resources/read", { uri: (await metas(client)).show.ui.resourceUri });
  const manifest = JSON.parse(/<script type="application\/json".*?>(.*?)<\/script>/.exec(contents[0].text)[1]);
  expect(Object.keys(manifest.tools)).toEqual(called);
});

test("a view's URI follows its content alone, and an old one gives the new view", async () => {
  const read = async (server: string, uri?: string) => {
    const client = await connectStdio(server).greet(MODERN);
    const own = (await metas(client)).chart.ui.resourceUri;
    return { own, ...(await client.result("resources/read", { uri: uri ?? own })) };
  };
  const first = await read(file);
  expect(first.ttlMs).toBeGreaterThan(0);
  const elsewhere = writeProject(FILES);
  const build = () => buildFile(join(elsewhere, "tools.ts"), { name: "shop" });
  expect((await read(await build())).own).toBe(first.own);

  writeFileSync(join(elsewhere, "chart.ts"), FILES["chart.ts"].replace("first", "second"));
  const second = await read(await build(), first.own);
  expect(second.own).not.toBe(first.own);
  expect(second).toMatchObject({
    ttlMs: 0,
    contents: [{ uri: first.own, text: expect.stringContaining("second edition") }],
  });
});

test("a view is hidden with its tool, and needs its scopes", async () => {
  const { twin, guarded } = await metas(await connectStdio(file).greet(MODERN));
  const { url } = await startHttp(file, { args: ["--toolsets", "basic"] });
  const read = async (token: string, uri: string) =>
    (await connectHttp(url, { authorization: `Bearer ${token}` }).greet(MODERN)).request("resources/read", { uri });
  const unknown = "ui://views/none-000000000000.html";
  const { error } = await read("admin", unknown);
  expect(
    JSON.stringify((await read("admin", twin.ui.resourceUri)).error).replaceAll(twin.ui.resourceUri, unknown),
  ).toBe(JSON.stringify(error));
  expect((await read("admin", guarded.ui.resourceUri)).result.contents).toHaveLength(1);
  expect((await read("guest", guarded.ui.resourceUri)).error.message).toMatch(/Insufficient scope/);
});

test("a revision that has no _meta is not shown a view-only tool", async () => {
  const client = await connectStdio(file).greet("2025-03-26");
  expect(Object.keys(await metas(client))).toEqual(["chart", "twin", "guarded", "unrelatedTool"]);
});

test("a server with no view has no code for them", async () => {
  const plain = await buildSource("/** @tool\n * @context of no tag */\nexport const one = (): number => 1;");
  expect(readFileSync(plain, "utf8")).not.toContain(MIME_TYPE);
});

test("a view is served on the fetch target", async () => {
  const project = writeProject({
    "tools.ts": "/** @tool\n * @view ./v.html */\nexport const one = (): number => 1;",
    "v.html": "<!-- a remark --><p>é<!-- another -->",
  });
  const { default: server } = await import(
    await buildFile(join(project, "tools.ts"), { target: "fetch", outfile: join(project, "out/w.mjs") })
  );
  const body = JSON.stringify({
    jsonrpc: "2.0",
    id: 1,
    method: "resources/read",
    params: { uri: "ui://views/one-000000000000.html" },
  });
  const request = new Request("http://localhost/mcp", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
  });
  expect((await (await server.fetch(request, {})).json()).result.contents[0].text).toMatch(
    /^<!DOCTYPE html><html>.*<p>é<\/p>/,
  );
});
