// Source text for large servers. No two tools have the same input or result, so a compiler can share little.

import { readFileSync } from "node:fs";
import { serverSource } from "./build.js";
import { seededRandom } from "./random.js";

const NOUNS = ["invoice", "ticket", "branch", "sensor", "member", "parcel", "report", "window", "device", "ledger"];
const VERBS = ["create", "find", "update", "close", "merge", "export", "assign", "archive"];
const WORKLOAD_TOOLS = 3;

/**
 * The three tools of the workloads, and others up to `count`.
 * @param {number} count
 * @returns {string}
 */
export function toolsSource(count) {
  const others = Array.from({ length: count - WORKLOAD_TOOLS }, (_, index) => toolSource(index));
  return [readFileSync(serverSource("tools.ts"), "utf8"), ...others].join("\n");
}

/**
 * @param {number} index
 * @returns {string}
 */
function toolSource(index) {
  const random = seededRandom(Math.imul(index + 1, 2_654_435_761));
  /** @param {number} limit */
  const below = (limit) => Math.floor(random() * limit);
  /** @type {<Item>(items: Item[]) => Item} */
  const pick = (items) => items[below(items.length)];
  let names = 0;
  const name = () => `${pick(NOUNS)}_${index}_${names++}`;
  const scalar = () => pick(["string", "number", "boolean"]);
  /** @type {(() => [tags: string, type: string])[]} */
  const kinds = [
    () => [`@maxLength ${10 + below(500)}`, "string"],
    () => [`@integer @minimum ${below(10)} @maximum ${100 + below(9000)}`, "number"],
    () => ["", scalar()],
    () => ["", `"${name()}" | "${name()}" | "${name()}"`],
    () => [`@maxItems ${1 + below(99)}`, `${scalar()}[]`],
    () => ["", `${scalar()} | null`],
    () => ["", `{ ${name()}: ${scalar()}; ${name()}?: ${scalar()} }`],
    () => ["", `{ ${name()}: ${scalar()}; ${name()}: ${scalar()} }[]`],
  ];
  const fields = Array.from({ length: 2 + below(5) }, (_, at) => {
    const key = name();
    const [tags, type] = pick(kinds)();
    const mark = at > 1 && random() < 0.5 ? "?" : "";
    return { key, text: `  /** The ${pick(NOUNS)} to use. ${tags} */\n  ${key}${mark}: ${type};` };
  });
  const [verb, noun] = [pick(VERBS), pick(NOUNS)];
  return `/**
 * Use this to ${verb} a ${noun} of kind ${index}.
 * @tool
 */
export function ${verb}_${noun}_${index}(input: {
${fields.map(({ text }) => text).join("\n")}
}) {
  return { ${name()}: ${index}, ${name()}: input.${fields[0].key}, ${name()}: input.${fields[1].key} };
}
`;
}
