import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildFile, writeProject } from "../support/build.ts";
import { connectOfficial } from "../support/official.ts";
import { openView, serve } from "./host.ts";

const HOSTILE = "</script><!--<script>window.ran = true</script></style>";
const SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>';

const project = (allowed: string) => ({
  "tools.ts": `
    import type { Context } from "nbmcp";
    /** @tool
     * @view ./plain.ts
     * @meta { "ui": { "availableDisplayModes": ["inline", "fullscreen"] } }
     * @connect ${allowed} */
    export function report(context: Context, since: Date, note = "") {
      context.signal.throwIfAborted();
      return { since, note, big: 2n ** 70n, tags: new Set(["a"]), byId: new Map([[1, since]]), bytes: Buffer.from([1, 2]), ${JSON.stringify(HOSTILE)}: since };
    }
    export const calendar = {
      /** @tool next_day
       * @viewOnly */
      next(query: { day: Date }): Date { return new Date(query.day.getTime() + 86_400_000); },
    };
    /** @tool */
    export async function* ticks(count: number) { for (let at = 0; at < count; at++) yield new Date(at); }
    /** @tool
     * @bfast */
    export const packed = () => ({ at: new Date(5), levels: new Float32Array([1.5]) });
    /** @tool */
    export function fail(): string { throw new Error("It broke."); }
    /** @tool
     * @paged 1000
     * @view ./plain.ts */
    export const days = (count: number) => ({ unit: "day", days: Array.from({ length: count }, (_, at) => new Date(at)) });
    /** @tool
     * @paged 1000
     * @view ./pages.ts */
    export const stepwise = (count: number) => days(count).days;
    /** @tool
     * @view ./react.tsx */
    export const echo = (text: string): string => text;
    /** @tool
     * @view ./page/index.html */
    export const page = (text: string): string => text;`,
  "plain.ts": `
    import { connect } from "nbmcp/view";
    const view = connect({ onTeardown: () => new Promise((resolve) => setTimeout(resolve, 20)).then(() => { window.saved = true; }) });
    window.view = view;
    window.run = (path: "calendar.next" | "ticks" | "packed" | "fail" | "stepwise") => view.call(path);
    window.texts = [${JSON.stringify(HOSTILE)}, String.raw\`${HOSTILE}\`, "<!--x".replace(/(?<!--)<!--/, "")];`,
  "pages.ts": 'import { connect } from "nbmcp/view"; window.view = connect({ pageByPage: true });',
  "react.tsx": `
    import { connect } from "nbmcp/view";
    import { useSyncExternalStore } from "react";
    import { createRoot } from "react-dom/client";
    import square from "./page/square.svg";
    import classes from "./react.module.css";
    import source from "./page/square.svg?raw";
    const view = connect();
    document.body.insertAdjacentHTML("beforeend", \`<img src="\${square}" data-is-text="\${source.startsWith("<svg")}">\`);
    function App() {
      const state = useSyncExternalStore(view.subscribe, () => view.state);
      return <p className={classes.text}>{state.result}<img src={square} /></p>;
    }
    createRoot(document.getElementById("root")).render(<App />);`,
  "react.module.css": `.text { color: rgb(1, 2, 3); } .text::after { content: "</style><script>window.ran = true</script>"; }`,
  "page/index.html": `\ufeff<link rel="stylesheet" href="page.css?v=1">\r
    <style>p { font-size: 21px }</style>
    <script src="old.js"></script>
    <template id="card"><style>p { font-size: 5px }</style></template>
    <p id="text" onclick="shout(this)"></p><img src="/public.svg"><link rel="icon" href="/none.ico">
    <script type="module" src="./main.ts"></script>
    <script type="module">import { view } from "./main.ts"; window.status2 = () => view.state.status;</script>`,
  "page/page.css": "p { color: rgb(4, 5, 6); background: url(square.svg), url(/public.svg) }",
  "page/old.js": `function shout(element) { element.title = ${JSON.stringify(HOSTILE)}; }`,
  "page/main.ts": `
    import { connect } from "nbmcp/view";
    import logo from "/public.svg";
    window.logo = logo;
    export const view = connect();
    view.subscribe((state) => { document.getElementById("text").textContent = state.result; });`,
  "page/square.svg": SQUARE,
  "page/public/public.svg": SQUARE,
});

let client: any;
let origins: string[];
beforeAll(async () => {
  const answer = (_, response) => response.setHeader("access-control-allow-origin", "*").end("reached");
  origins = [await serve(answer), await serve(answer)];
  const folder = writeProject(project(origins[0]));
  symlinkSync(join(import.meta.dirname, "node_modules"), join(folder, "node_modules"));
  client = await connectOfficial("legacy", await buildFile(join(folder, "tools.ts")));
});

test("a view gets its tool's values, calls tools, and talks to the official bridge", async () => {
  const host = await openView(client, "report", { theme: "dark", containerDimensions: { maxHeight: 600 } });
  const { inView } = host;
  const since = new Date("2026-03-01");
  await host.run({ since: "2026-03-01", note: HOSTILE });
  await expect.poll(() => inView("view.state.status")).toBe("ready");
  expect(await host.bridge("getAppCapabilities")).toEqual({ availableDisplayModes: ["inline", "fullscreen"] });
  expect(await inView("view.state.args")).toEqual([since, HOSTILE]);
  expect(await inView("view.state.host")).toMatchObject({ theme: "dark", containerDimensions: { maxHeight: 600 } });
  expect(await inView("view.state.result")).toMatchObject({ since, note: HOSTILE, big: 2n ** 70n, [HOSTILE]: since });
  const collections = "(({ tags, byId, bytes }) => [tags.has('a'), byId.get(1), [...bytes]])(view.state.result)";
  expect(await inView(collections)).toEqual([true, since, [1, 2]]);
  expect(await inView("[...texts, window.ran]")).toEqual([HOSTILE, HOSTILE, "x", undefined]);

  const outcome = (code: string) => inView(`${code}.catch((error) => "rejected: " + error.message)`);
  expect(await outcome("view.call('calendar.next', { day: new Date(0) })")).toEqual(new Date(86_400_000));
  expect(host.calls).toEqual([{ name: "next_day", arguments: { day: "1970-01-01T00:00:00.000Z" } }]);
  expect(await outcome("view.call('ticks', 2)")).toEqual([new Date(0), new Date(1)]);
  expect(await outcome("view.call('packed').then(({ at, levels }) => [at, levels instanceof Float32Array])")).toEqual([
    new Date(5),
    true,
  ]);
  expect(await outcome("view.call('fail')")).toMatch(/^rejected: .*It broke/);
  expect(await outcome("view.call('echo', 'a')")).toMatch(/^rejected: "echo" is no tool, or/);

  await inView(
    `view.openLink("${origins[1]}/a").then(() => view.sendMessage("More")).then(() => view.updateModelContext({ day: new Date(0) }))`,
  );
  expect(await host.heard()).toEqual([
    { link: { url: `${origins[1]}/a` } },
    { message: { role: "user", content: [{ type: "text", text: "More" }] } },
    { context: { structuredContent: { day: "1970-01-01T00:00:00.000Z" } } },
  ]);
  expect(await outcome(`view.openLink("${origins[1]}/refused")`)).toBe("rejected: The host refused.");
  expect(await outcome("view.request('no/such', {})")).toMatch(/^rejected: .*not found/i);

  // Only the host is listened to.
  await inView(`new Promise((resolve) => {
    addEventListener("message", resolve);
    postMessage({ jsonrpc: "2.0", method: "ui/notifications/tool-cancelled" }, "*");
  }).then(() => {})`);
  expect(await inView("view.state.status")).toBe("ready");
  await host.bridge("teardownResource", {});
  expect(await inView("window.saved")).toBe(true);
  expect(host.errors).toEqual([]);

  const [allowed, other] = origins.map((origin) => outcome(`fetch("${origin}").then((response) => response.text())`));
  expect([await allowed, await other]).toEqual(["reached", "rejected: Failed to fetch"]);
});

const dates = (length: number) => Array.from({ length }, (_, at) => new Date(at));

test("a view gets all pages of a result, or an error, and never only some", async () => {
  const host = await openView(client, "days");
  await host.inView("void view.subscribe((state) => (window.seen ??= []).push(state.result?.days.length))");
  await host.run({ count: 100 });
  await expect.poll(() => host.inView("view.state")).toMatchObject({ status: "ready", hasMore: false });
  expect(await host.inView("view.state.result")).toEqual({ unit: "day", days: dates(100) });
  expect(host.calls.length).toBeGreaterThan(1);
  expect(await host.inView("seen.filter(Boolean)")).toEqual([100]);
  expect(await host.inView("view.call('stepwise', 90)")).toEqual(dates(90));

  host.callTool = (params) => client.callTool({ ...params, arguments: { cursor: "expired" } });
  await host.run({ count: 100 });
  await expect
    .poll(() => host.inView("view.state"))
    .toMatchObject({ status: "error", error: expect.stringMatching(/cursor/) });
});

test("a result that the host gives without its data is an error", async () => {
  const host = await openView(client, "days");
  const note = { content: [{ type: "text", text: "Saved to a file." }] };
  await host.bridge("sendToolResult", note);
  await expect.poll(() => host.inView("view.state.error")).toMatch(/without its data/);
  host.callTool = async () => note;
  expect(await host.inView("view.call('ticks', 2).catch((error) => error.message)")).toMatch(/without its data/);
});

test("page by page, a view loads what it asks for", async () => {
  const host = await openView(client, "stepwise");
  await host.run({ count: 100 });
  await expect.poll(() => host.inView("view.state.hasMore")).toBe(true);
  expect(host.calls).toEqual([]);
  await host.inView("Promise.all([view.loadMore(), view.loadMore()])");
  expect(host.calls).toHaveLength(1);
  while (await host.inView("view.state.hasMore")) await host.inView("view.loadMore()");
  expect(await host.inView("view.state.result")).toEqual(dates(100));
});

test.each([
  ["React, a CSS module and an image", "echo", "rgb(1, 2, 3)"],
  ["a page, with its scripts, styles and image", "page", "rgb(4, 5, 6)"],
])("%s become one document", async (_, tool, colour) => {
  const host = await openView(client, tool);
  await host.run({ text: HOSTILE });
  await expect.poll(() => host.frame.locator("p").textContent()).toBe(HOSTILE);
  const facts =
    "[getComputedStyle(document.querySelector('p')).color, document.images[0].naturalWidth, document.compatMode, window.ran]";
  await expect.poll(() => host.inView(facts)).toEqual([colour, 7, "CSS1Compat", undefined]);
  if (tool === "echo") {
    await expect
      .poll(() => host.inView("[document.images[1].naturalWidth, document.images[1].dataset.isText]"))
      .toEqual([7, "true"]);
  } else {
    await host.frame.locator("p").click();
    expect(await host.inView("[text.title, getComputedStyle(text).fontSize, status2()]")).toEqual([
      HOSTILE,
      "21px",
      "ready",
    ]);
    expect(await host.inView("[card.innerHTML, logo === document.images[0].src]")).toEqual([
      "<style>p { font-size: 5px }</style>",
      true,
    ]);
  }
  expect(host.errors).toEqual([]);
});
