import { isDeepStrictEqual } from "node:util";
import { decodeMcpResource } from "../../dist/runtime/bfast/index.js";
import { buildNbmcp, serverSource } from "../lib/build.js";
import { withConnections } from "../lib/connect.js";
import { interleave, median } from "../lib/stats.js";
import { bytes, milliseconds, percent, times, withSpread } from "../report/format.js";
import { atLeast } from "../report/table.js";

/** @import { Client } from "../lib/connect.js" */

/** `valueIn` finds the value in a JSON result. */
const VALUES = [
  { key: "floats", name: "100,000 floats", valueIn: (/** @type {any} */ result) => result.structuredContent.result },
  { key: "rows", name: "10,000 rows", valueIn: (/** @type {any} */ result) => result.structuredContent.result },
  { key: "record", name: "one small record", valueIn: (/** @type {any} */ result) => result.structuredContent },
  { key: "text", name: "30,000 words of text", valueIn: (/** @type {any} */ result) => result.content[0].text },
];
const FORMS = { json: "JSON", bfast: "`@bfast`", raw: "`@bfast raw`" };
const TURN_MS = 150;

/**
 * @param {import("../options.js").Options} options
 * @returns {Promise<import("../main.js").Findings>}
 */
export async function run({ nodes, quick }) {
  const file = await buildNbmcp(serverSource("bfast.ts"));
  const measured = await withConnections(
    [{ args: [file], era: "2025", node: nodes.at(-1).path }],
    "stdio",
    async ([{ client }]) => {
      const all = [];
      for (const value of VALUES) all.push(await compareForms(client, value, quick));
      return all;
    },
  );
  const rows = measured.flatMap((forms, at) =>
    forms.map(({ form, size, samples, speed, share }) => [
      `${VALUES[at].name}, ${form}`,
      bytes(size),
      percent(share),
      withSpread(samples, milliseconds),
      times(speed),
    ]),
  );
  const [[, floats], [, table]] = measured;
  return {
    tables: [{ columns: ["", "On the wire", "Of JSON", "Call to value", "Speed against JSON"], rows }],
    targets: [
      atLeast("100,000 floats: `@bfast` speed against JSON", floats.speed, 10, times),
      atLeast("10,000 rows: `@bfast` speed against JSON", table.speed, 1.5, times),
      atLeast("10,000 rows: `@bfast` smaller on the wire by", 1 - table.share, 0.7, percent),
    ],
  };
}

/**
 * @param {Client} client
 * @param {(typeof VALUES)[number]} value
 * @param {boolean} quick
 */
async function compareForms(client, { key, valueIn }, quick) {
  /** @param {string} form */
  async function fetchValue(form) {
    const start = performance.now();
    const { text, message } = await client.call({ tool: `${key}_${form}`, args: {} });
    const value = form === "json" ? valueIn(message.result) : decodeMcpResource(message.result);
    return { value, ms: performance.now() - start, size: Buffer.byteLength(text) };
  }

  const { value: expected } = await fetchValue("json");
  const rounds = await interleave(Object.keys(FORMS), 1 + (quick ? 1 : 7), async (form) => {
    const samples = [];
    const end = performance.now() + TURN_MS;
    let last;
    do {
      last = await fetchValue(form);
      samples.push(last.ms);
    } while (performance.now() < end);
    // Only the last, since the garbage of a comparison would slow the next call.
    const plain = last.value instanceof Float64Array ? [...last.value] : last.value;
    if (!isDeepStrictEqual(plain, expected)) throw new Error(`${key}_${form} gave another value than ${key}_json.`);
    return { ms: median(samples), size: last.size };
  });
  const forms = rounds.map(([{ size }, ...warm]) => ({ size, samples: warm.map(({ ms }) => ms) }));
  return forms.map(({ size, samples }, at) => ({
    form: Object.values(FORMS)[at],
    size,
    samples,
    speed: median(forms[0].samples) / median(samples),
    share: size / forms[0].size,
  }));
}
