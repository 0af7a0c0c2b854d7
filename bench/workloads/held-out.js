// The workloads that nbmcp is not tuned on. They show whether a gain on the others is general, so do not profile them
// or change nbmcp to suit them.

import { githubExamples, packageFile, sentencesIn } from "./data.js";
import { calling, everywhere, plain, prompting, reading, refused, returning, servedBy, typed } from "./index.js";

/** @import { everywhere, plain, typed, Make } from "./index.js" */

const JSON_FILES = [
  "ajv/lib/refs/json-schema-draft-07.json",
  "zod/package.json",
  "vitest/package.json",
  "jose/package.json",
];

/** @type {Make} */
const ticket = (data) => ({
  id: 1 + data.below(900_000),
  status: data.pick(["open", "pending", "solved"]),
  ...(data.chance(0.5) && { comment: data.title() }),
  notify: data.chance(0.5),
});

/** @type {Make} */
const product = (data) => ({
  sku: data.hex(8).toUpperCase(),
  title: data.title(),
  price: data.below(200_000) / 100,
  ...(data.chance(0.7) && { rating: 1 + data.below(41) / (data.chance(0.5) ? 10 : 11) }),
  stock: data.below(3000),
  tags: data.list(data.below(5), () => data.word()),
  size: data.chance(0.6) ? { width: data.below(2000) / 10, height: data.below(2000) / 10 } : null,
});

/** @type {Make} */
const filter = (data) =>
  data.pick([
    () => ({ op: "equals", field: data.word(), value: data.pick([data.title(), data.number(), true]) }),
    () => ({ op: "between", field: data.word(), low: data.number(), high: data.number() }),
    () => ({ op: "in", field: data.word(), values: data.list(1 + data.below(6), () => data.word()) }),
  ])();

/** @type {Make} */
const point = (data) => ({
  id: data.hex(24),
  vector: data.list(384, () => Math.fround(data.fraction() - 0.5)),
  labels: Object.fromEntries(data.list(3, () => [data.word().toLowerCase(), data.word()])),
});

/** @type {Make} */
const event = (data) =>
  data.pick([
    () => ({ type: "message", at: data.date(), author: data.name(), text: data.prose(data.below(150)) }),
    () => ({ type: "payment", at: data.date(), amount: data.number(), currency: data.pick(["EUR", "JPY", "USD"]) }),
    () => ({
      type: "login",
      at: data.date(),
      address: data.list(4, () => data.below(256)).join("."),
      succeeded: data.chance(0.9),
    }),
  ])();

/** @type {(depth: number) => Make} */
const comment = (depth) => (data) => ({
  author: data.name(),
  votes: data.below(500) - 20,
  text: `${data.prose(data.below(250))}${data.chance(0.05) ? " 🙂" : ""}`,
  replies: data.list(data.below(depth), () => comment(depth - 1)(data)),
});

/** @type {Make} */
const route = (data) => ({
  type: "Feature",
  properties: { name: data.title() },
  geometry: {
    type: "LineString",
    coordinates: data.list(40, () => [(data.below(360e6) - 180e6) / 1e6, (data.below(180e6) - 90e6) / 1e6]),
  },
});

/** @type {Make} GitHub's own example, cut to the declared keys, with other text in each. */
async function commits(data) {
  const [{ html_url, commit, parents }] = (await githubExamples())["commit-items"].value;
  const withSha = (/** @type {string} */ url, /** @type {string} */ sha) => url.replace(/[0-9a-f]{40}/, sha);
  return data.list(100, () => {
    const [sha, parent] = [data.hex(40), data.hex(40)];
    const author = { name: data.name(), email: commit.author.email, date: data.date().toISOString() };
    return {
      sha,
      html_url: withSha(html_url, sha),
      commit: { message: `${data.title()}\n\n${data.prose(data.below(300))}`, author, comment_count: data.below(3) },
      parents: [{ sha: parent, url: withSha(parents[0].url, parent) }],
    };
  });
}

/** @type {Make} */
function locale(data) {
  const language = data.pick(["de", "ru", "ko", "zh-cn"]);
  const messages = data.list(200, () => [`${data.word()}_${data.below(9000)}`, data.pick(sentencesIn(language))]);
  return { language, messages: Object.fromEntries(messages) };
}

// biome-ignore format: one workload a line
export const WORKLOADS = [
  ...servedBy(new URL("held-out.ts", import.meta.url), [
    { name: "ticket", title: "a small tool that awaits twice", ...typed, everywhere, send: calling("update_ticket", ticket) },
    { name: "convert", title: "a small sync tool that gives text", ...plain, send: calling("convert", (data) => ({ degrees: data.number(), to: data.pick(["C", "F"]) })) },
    { name: "listener", title: "a small tool that listens to `ctx.signal`", ...typed, needs: "signal", send: returning("get_product", product) },
    { name: "filters", title: "12 tagged unions in", ...plain, send: calling("count_matches", (data) => ({ table: data.word(), filters: data.list(12, () => filter(data)) })) },
    { name: "vectors", title: "10 embeddings in", ...plain, send: calling("upsert", (data) => ({ points: data.list(10, () => point(data)) })) },
    { name: "russian-in", title: "Russian text in", ...plain, send: calling("translate", (data) => ({ text: data.prose(8000, sentencesIn("ru")), language: "en" })) },
    { name: "markdown", title: "Markdown out", ...plain, send: returning("read_file", (data) => data.excerpt(packageFile("yargs/README.md") + packageFile("ajv/README.md"), 12_000)) },
    { name: "korean", title: "Korean text out", ...plain, send: returning("read_file", (data) => data.prose(25_000, sentencesIn("ko"))) },
    { name: "audio", title: "a sound out", ...plain, send: returning("record", (data) => data.bytes(40_000)) },
    { name: "products", title: "150 products out", ...typed, everywhere, send: returning("list_products", (data) => ({ total: data.below(9000), products: data.list(150, () => product(data)) })) },
    { name: "timeline", title: "250 tagged unions with dates out", ...typed, send: returning("timeline", (data) => data.list(250, () => event(data))) },
    { name: "discussion", title: "a tree of comments out", ...typed, send: returning("discussion", (data) => ({ comments: data.list(15, () => comment(5)(data)) })) },
    { name: "geojson", title: "GeoJSON out", ...typed, send: returning("routes", (data) => ({ type: "FeatureCollection", features: data.list(30, () => route(data)) })) },
    { name: "locale", title: "a `Record<string, string>` in four languages out", ...typed, send: returning("locale", locale) },
    { name: "commits", title: "an API's commits, typed", ...typed, send: returning("list_commits", commits) },
    { name: "json-file", title: "a JSON file, as `unknown`", ...plain, send: returning("read_json", (_, index) => JSON.parse(packageFile(JSON_FILES[index % JSON_FILES.length]))) },
    { name: "late-error", title: "a `ToolError` after a wait", fails: true, send: calling("close_ticket", ticket) },
    { name: "invalid-item", title: "an invalid item in a list", ...refused("count_matches", (data) => ({ table: data.word(), filters: [...data.list(5, () => filter(data)), { op: "between", field: data.word(), low: 1 }] })) },
    { name: "read-bytes", title: "a resource of bytes", send: reading("blob", (data) => data.bytes(20_000)) },
    { name: "conversation", title: "a prompt of three messages", send: prompting("debug", (data) => ({ error: data.pick(sentencesIn("es")), attempt: data.prose(200) })) },
  ]),
  ...servedBy(new URL("held-out-features.ts", import.meta.url), [
    { name: "guarded-query", title: "zod and middleware, 20 products out", send: async (data, index, store) => calling("find_products", () => ({ key: store(data.list(20, () => product(data))), limit: 20, tags: [data.word()] }))(data, index, store) },
  ]),
];
