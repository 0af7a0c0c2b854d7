// Seeded data for the workloads. Text and API objects come from installed packages, not from here.

import { readFileSync } from "node:fs";
import { githubDocument } from "../lib/github.js";
import { memoize } from "../lib/memoize.js";
import { seededRandom } from "../lib/random.js";

const FIRST_NAMES = ["Ana", "Wei", "Priya", "Tom", "Fatima", "Lars", "Yuki", "Omar", "Grace", "Mateo", "Chloe", "Ivan"];
const LAST_NAMES = ["Silva", "Zhang", "Patel", "O'Brien", "Haddad", "Berg", "Sato", "Okafor", "Smith", "Novak"];

/** @type {(path: string) => string} The path is inside node_modules. */
export const packageFile = memoize((path) =>
  readFileSync(new URL(`../../node_modules/${path}`, import.meta.url), "utf8"),
);

/** @type {(language: string) => string[]} The messages of the TypeScript compiler. */
export const sentencesIn = memoize((language) =>
  Object.values(JSON.parse(packageFile(`typescript/lib/${language}/diagnosticMessages.generated.json`))),
);

/** @type {() => string[]} The comments of TypeScript's DOM declarations, where they are ASCII. */
const englishSentences = memoize(() =>
  packageFile("typescript/lib/lib.dom.d.ts").match(/(?<=^ +\* )[A-Z][ -~]{20,}\.$/gm),
);

/** @type {() => Promise<Record<string, { value: any }>>} The examples of GitHub's API description. */
export const githubExamples = memoize(
  async () => JSON.parse(readFileSync(await githubDocument(), "utf8")).components.examples,
);

export class Data {
  /** @param {string} name Each name has its own sequence. */
  constructor(name) {
    this.random = seededRandom([...name].reduce((seed, letter) => Math.imul(seed, 31) + letter.charCodeAt(0), 7));
  }

  /** @param {number} limit */
  below(limit) {
    return Math.floor(this.random() * limit);
  }

  /** @param {number} share */
  chance(share) {
    return this.random() < share;
  }

  /**
   * @template Item
   * @param {Item[]} items
   */
  pick(items) {
    return items[this.below(items.length)];
  }

  /**
   * @template Item
   * @param {number} length
   * @param {(index: number) => Item} make
   */
  list(length, make) {
    return Array.from({ length }, (_, index) => make(index));
  }

  /** A fraction with all the digits that a double has. */
  fraction() {
    return this.random() + this.random() / 2 ** 32;
  }

  /** A count, an id, a price, a measurement or a computed value, and now and then a negative one. */
  number() {
    const size = this.pick([
      () => this.below(100),
      () => this.below(2_000_000_000),
      () => this.below(100_000) / 100,
      () => this.below(10_000_000) / 10 ** (1 + this.below(5)),
      () => this.fraction() * 10 ** (this.below(7) - 3),
    ])();
    return size > 0 && this.chance(0.15) ? -size : size;
  }

  /** @param {number} length */
  hex(length) {
    return this.list(length, () => this.below(16).toString(16)).join("");
  }

  name() {
    return `${this.pick(FIRST_NAMES)} ${this.pick(LAST_NAMES)}`;
  }

  word() {
    return this.pick(this.pick(englishSentences()).match(/[A-Za-z]{3,}/g) ?? ["word"]);
  }

  /** A few words. One in ten has quotes. */
  title() {
    const words = this.list(2 + this.below(5), () => this.word()).join(" ");
    return this.chance(0.1) ? `${words} "${this.word()}"` : words;
  }

  date() {
    return new Date(1_600_000_000_000 + this.below(200_000_000) * 1000 + (this.chance(0.5) ? this.below(1000) : 0));
  }

  /**
   * Paragraphs of about this many characters, with some sentences in quotes.
   * @param {number} length
   * @param {string[]} [sentences]
   */
  prose(length, sentences = englishSentences()) {
    let text = "";
    while (text.length < length) {
      const sentence = this.pick(sentences);
      text += (this.chance(0.1) ? `"${sentence}"` : sentence) + (this.chance(0.25) ? "\n\n" : " ");
    }
    return text.trimEnd();
  }

  /**
   * @param {string} text
   * @param {number} length
   */
  excerpt(text, length) {
    const start = this.below(Math.max(1, text.length - length));
    return text.slice(start, start + length).toWellFormed();
  }

  /** @param {number} length As incompressible as an image is. */
  bytes(length) {
    return Buffer.from(Uint8Array.from({ length }, () => this.below(256)));
  }
}
