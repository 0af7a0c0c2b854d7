// The workloads that nbmcp is tuned on.

import { githubExamples, packageFile, sentencesIn } from "./data.js";
import { calling, everywhere, paged, plain, prompting, reading, refused, returning, servedBy, typed } from "./index.js";

/** @import { everywhere, plain, typed, Make } from "./index.js" */

const CITIES = ["Lisbon", "Oslo", "New York", "Ho Chi Minh City", "Nairobi", "Rome", "Buenos Aires", "Kyoto"];
const EMOJI = ["🎉", "👍", "🚀", "😅", "❤️", "👩‍💻"];
const API_EXAMPLES = [
  "pull-request",
  "workflow-run",
  "check-suite",
  "commit-comparison",
  "full-repository",
  "repository-advisory",
  "codespaces-list",
  "code-scanning-organization-alert-items",
];

const SOURCE_CODE = packageFile("zod/src/v4/core/schemas.ts").replace(/\P{ASCII}/gu, "");

/** @type {Make} */
const place = (data) => ({
  city: data.pick(CITIES),
  ...(data.chance(0.6) && { units: data.pick(["celsius", "fahrenheit"]) }),
});

/** @type {Make} */
const row = (data) => ({
  id: data.below(5_000_000),
  name: data.name(),
  email: `${data.word().toLowerCase()}${data.below(100)}@example.com`,
  balance: data.number(),
  active: data.chance(0.7),
  note: data.chance(0.3) ? data.title() : null,
});

/** @type {(count: number) => Make} */
const rows = (count) => (data) => ({ rows: data.list(count, () => row(data)) });

/** @type {(count: number) => Make} */
const order = (count) => (data) => ({
  customer: {
    id: `c-${data.below(10_000)}`,
    name: data.name(),
    address: { street: `${data.below(200)} ${data.word()} Street`, city: data.pick(CITIES), zip: data.hex(5) },
  },
  items: data.list(count, () => ({
    sku: `SKU-${data.hex(6)}`,
    quantity: 1 + data.below(9),
    price: { amount: data.below(50_000) / 100, currency: data.pick(["EUR", "USD"]) },
    ...(data.chance(0.2) && { note: data.title() }),
  })),
});

/** @type {Make} */
function edit(data) {
  const position = () => ({ line: data.below(2000), column: data.below(120) });
  return data.pick([
    () => ({ kind: "insert", line: data.below(2000), text: data.excerpt(SOURCE_CODE, 10 + data.below(80)) }),
    () => ({ kind: "delete", line: data.below(2000), count: 1 + data.below(20) }),
    () => ({ kind: "replace", find: data.word(), replacement: data.word(), ...(data.chance(0.5) && { all: true }) }),
    () => ({ kind: "move", from: position(), to: position() }),
  ])();
}

/** @type {Make} */
function meeting(data) {
  const start = data.date();
  return { title: data.title(), start, end: new Date(start.getTime() + (1 + data.below(8)) * 900_000) };
}

/** @type {(depth: number) => Make} */
const folder = (depth) => (data) => ({
  name: depth === 0 ? `${data.word()}.${data.pick(["ts", "md", "json"])}` : data.word(),
  size: data.below(10 ** (2 + data.below(5))),
  ...(depth > 0 && { children: data.list(4, (at) => folder(at === 0 ? 0 : depth - 1)(data)) }),
});

/** @type {(text: Make) => Make} */
const hits = (text) => (data) => ({
  hits: data.list(30, () => ({
    path: `docs/${data.word()}/${data.word()}.md`,
    score: data.fraction(),
    text: text(data),
  })),
});

/** @type {Make} GitHub's own example, cut to the declared keys, with other text and numbers in each. */
async function issues(data) {
  const { value } = (await githubExamples()).issue;
  const user = () => {
    const login = data.word().toLowerCase();
    const [avatar_url, html_url] = [value.user.avatar_url, value.user.html_url].map((url) =>
      url.replace("octocat", login),
    );
    return { login, id: data.below(90_000_000), avatar_url, html_url, site_admin: false };
  };
  const label = () => ({
    id: data.below(4_000_000_000),
    name: data.word(),
    description: value.labels[0].description,
    color: data.hex(6),
  });
  const issue = (/** @type {number} */ number) => ({
    id: data.below(3_000_000_000),
    number,
    html_url: value.html_url.replace(/\d+$/, number),
    state: data.pick(["open", "closed"]),
    title: data.title(),
    body: data.chance(0.9) ? data.prose(data.below(600)) : null,
    user: user(),
    labels: data.list(data.below(4), label),
    assignees: data.list(data.below(3), user),
    locked: data.chance(0.1),
    comments: data.below(40),
    created_at: data.date().toISOString(),
    closed_at: data.chance(0.5) ? data.date().toISOString() : null,
  });
  return { issues: data.list(30, () => issue(data.below(20_000))) };
}

/** @type {Make} */
const transfer = (data) => ({
  to: `acct-${data.hex(10)}`,
  amount: (1 + data.below(500_000)) / 100,
  currency: data.pick(["EUR", "USD"]),
  ...(data.chance(0.5) && { memo: data.title() }),
});

/** @type {Make} */
const chat = (data) => data.list(150, () => `${data.name()}: ${data.title()} ${data.pick(EMOJI)}`).join("\n");

// biome-ignore format: one workload a line
export const WORKLOADS = [
  ...servedBy(new URL("tools.ts", import.meta.url), [
    { name: "async", title: "a small async tool", ...typed, everywhere, send: calling("weather_async", place) },
    { name: "alone", title: "the same, one call at a time", ...typed, alone: true, send: calling("weather_async", place) },
    { name: "sync", title: "a small sync tool", ...typed, send: calling("weather", place) },
    { name: "waits", title: "a small tool that waits a turn", ...typed, send: calling("weather_later", place) },
    { name: "signal", title: "a small tool that reads `ctx.signal`", ...typed, needs: "signal", send: calling("weather_signal", place) },
    { name: "progress", title: "two reports of progress", needs: "progress", notifications: 2, send: calling("weather_progress", place) },
    { name: "order", title: "20 nested items in", ...plain, everywhere, send: calling("place_order", order(20)) },
    { name: "order-large", title: "2,000 nested items in", ...plain, send: calling("place_order", order(2000)) },
    { name: "unions-in", title: "50 tagged unions in", ...plain, send: calling("apply_edits", (data) => ({ path: data.word(), edits: data.list(50, () => edit(data)) })) },
    { name: "dates-in", title: "40 dates in", ...plain, send: calling("book", (data) => ({ meetings: data.list(20, () => meeting(data)) })) },
    { name: "text-in", title: "source code in", ...plain, send: calling("write_file", (data) => ({ path: data.word(), content: data.excerpt(SOURCE_CODE, 60_000) })) },
    { name: "text", title: "English text out", ...plain, send: returning("read_text", (data) => data.prose(40_000)) },
    { name: "source", title: "source code out", ...plain, everywhere, send: returning("read_text", (data) => data.excerpt(SOURCE_CODE, 30_000)) },
    { name: "japanese", title: "Japanese text out", ...plain, send: returning("read_text", (data) => data.prose(10_000, sentencesIn("ja"))) },
    { name: "emoji", title: "a chat with emoji out", ...plain, send: returning("read_text", chat) },
    { name: "image", title: "an image out", ...plain, send: returning("screenshot", (data) => data.bytes(150_000)) },
    { name: "rows-small", title: "10 rows out", ...typed, send: returning("list_rows", rows(10)) },
    { name: "rows", title: "1,000 rows out", ...typed, everywhere, send: returning("list_rows", rows(1000)) },
    { name: "hits-source", title: "30 search hits in source code", ...typed, send: returning("search", hits((data) => data.excerpt(SOURCE_CODE, 800))) },
    { name: "hits-french", title: "30 search hits in French", ...typed, send: returning("search", hits((data) => data.prose(600, sentencesIn("fr")))) },
    { name: "hits-japanese", title: "30 search hits in Japanese", ...typed, send: returning("search", hits((data) => data.prose(300, sentencesIn("ja")))) },
    { name: "dates", title: "400 dates out", ...typed, send: returning("list_meetings", (data) => data.list(200, () => meeting(data))) },
    { name: "unions", title: "300 tagged unions out", ...typed, send: returning("list_edits", (data) => ({ edits: data.list(300, () => edit(data)) })) },
    { name: "record", title: "a `Record<string, number>` out", ...typed, send: returning("metrics", (data) => Object.fromEntries(data.list(500, () => [`${data.word()}.${data.word()}`, data.number()]))) },
    { name: "numbers", title: "2,000 mixed numbers out", ...typed, send: returning("series", (data) => ({ unit: data.word(), values: data.list(2000, () => data.number()) })) },
    { name: "api-typed", title: "an API's reply, typed", ...typed, send: returning("list_issues", issues) },
    { name: "api-unknown", title: "an API's reply, as `unknown`", ...plain, send: returning("request_api", async (_, index) => (await githubExamples())[API_EXAMPLES[index % API_EXAMPLES.length]].value) },
    { name: "tree", title: "a recursive tree out", ...typed, send: returning("tree", folder(5)) },
    { name: "error", title: "a thrown `ToolError`", fails: true, send: calling("weather_missing", place) },
    { name: "invalid", title: "invalid arguments", ...refused("weather_async", (data) => ({ ...place(data), units: data.word() })) },
    { name: "read", title: "a resource of text", send: reading("docs", (data) => data.prose(2000)) },
    { name: "read-json", title: "a resource of 200 rows", send: reading("table", rows(200)) },
    { name: "prompt", title: "a prompt", send: prompting("review", (data) => ({ code: data.excerpt(SOURCE_CODE, 500), tone: data.pick(["kind", "blunt"]) })) },
    { name: "list", title: "`tools/list`", send: async () => ({ method: "tools/list", params: {} }), essence: ({ id, result }) => [id, result.tools.map(({ name }) => name).sort()] },
    { name: "async-2026", title: "a small async tool, MCP 2026-07-28", ...typed, everywhere, era: "2026", send: calling("weather_async", place) },
  ]),
  ...servedBy(new URL("middleware.ts", import.meta.url), [
    { name: "middleware", title: "middleware around a small tool", send: calling("weather_async", place) },
    { name: "middleware-rows", title: "middleware around 200 rows", send: returning("list_rows", rows(200)) },
  ]),
  ...servedBy(new URL("features.ts", import.meta.url), [
    { name: "zod", title: "a small zod schema", send: calling("transfer", transfer) },
    { name: "zod-large", title: "200 items in, through zod", send: calling("transfer_all", (data) => ({ transfers: data.list(200, () => transfer(data)) })) },
    { name: "pages", title: "the first page of 600 rows", ...paged("page_rows", (data) => rows(600)(data).rows) },
  ]),
];
