// Cuts a finished result into pages. Each page is put together only when it is asked for.

import type { Paging } from "../../execute/operation.ts";
import { textBytes } from "../../protocol/weight.ts";
import type { Outcome } from "../../values/contract.ts";
import { jsonTypes, typesOfKey } from "../../values/fields.ts";
import { asText, structuredText } from "../../values/outcome.ts";
import { LONG_NAMES } from "../../values/page-names.ts";
import type { ResultType, TypeRef } from "../../values/result-type.ts";
import { findLists, type List, type Measures } from "./json-lists.ts";
import { jsonOverhead, jsonPage, type Page, type Pages, textOverhead, textPage } from "./page.ts";

/** Of a page: further lists are cut while what each page would repeat is more than this. */
const MOST_REPEATED = 1 / 2;
/** Of a page: if more than this must be repeated, pages of that size would hold next to nothing. */
const MOST_UNCUT = 9 / 10;
const RECORD_BYTES = 200;

/** Where a page begins, and how many items or lines the pages before it have. */
interface Start {
  at: number;
  before: number;
}

/** Nothing, if the result goes out whole. */
export function cut(outcome: Outcome, paging: Paging): Pages | undefined {
  const length = outcome.encoded ? outcome.shownLength : (outcome.structured ?? outcome.members).length;
  if (length <= paging.size) return undefined;
  const structured = structuredText(outcome);
  return structured === undefined
    ? cutText(JSON.parse(`{${asText(outcome).members}}`).content[0].text, paging)
    : cutJson(structured, paging);
}

/** Fills pages with pieces, in order. A piece that is larger than a page has one to itself. */
class Layout {
  readonly starts: Start[] = [];
  count = 0;
  private readonly room: number;
  private used = Number.POSITIVE_INFINITY;

  constructor(room: number) {
    this.room = room;
  }

  add(at: number, length: number): void {
    if (this.used + length > this.room) {
      this.starts.push({ at, before: this.count });
      this.used = 0;
    }
    this.used += length;
    this.count++;
  }

  pagesOf(text: string, records: number, page: (from: number, to: number, left: number) => Page): Pages | undefined {
    const { starts, count } = this;
    if (starts.length < 2) return undefined;
    return {
      isForwardOnly: false,
      isPaused: false,
      bytes: textBytes(text) + (starts.length + records) * RECORD_BYTES,
      page(index) {
        const next = starts[index + 1] ?? { at: text.length, before: count };
        return page((starts[index] as Start).at, next.at, count - next.before);
      },
      close() {},
    };
  }
}

function cutText(text: string, paging: Paging): Pages | undefined {
  if (text.length <= paging.size) return undefined;
  const layout = new Layout(paging.size - textOverhead(paging));
  for (let at = 0; at < text.length; ) {
    const next = text.indexOf("\n", at) + 1 || text.length;
    layout.add(at, next - at);
    at = next;
  }
  return layout.pagesOf(text, 0, (from, to, left) => textPage(paging, text.slice(from, to), left));
}

function cutJson(json: string, given: Paging): Pages | undefined {
  const found = findLists(json, (path, measures) => isCutByEntry(given, path, measures));
  // Only a result of no checked type can have these keys without the build's knowing.
  const isTaken = found.keys.includes(given.nextCursor) || found.keys.includes(given.remaining);
  const paging = isTaken ? { ...given, ...LONG_NAMES, cursor: given.cursor } : given;
  const { size, type } = paging;

  let repeated = json.length + jsonOverhead(paging);
  const lists: List[] = [];
  for (const list of found.lists.sort((a, b) => b.end - b.start - (a.end - a.start))) {
    if (repeated <= size * MOST_REPEATED) break;
    if (type !== undefined && mayBeTuple(type, list.path)) continue;
    lists.push(list);
    repeated -= list.end - list.start;
  }
  lists.sort((a, b) => a.start - b.start);

  const layout = new Layout(repeated <= size * MOST_UNCUT ? size - repeated : repeated);
  for (const { start, itemEnds } of lists) {
    let at = start;
    // Emptied, since the pages keep the list.
    for (const end of itemEnds.splice(0)) {
      layout.add(at, end + 1 - at);
      at = end + 1;
    }
  }
  const paths = lists.map(({ path }) => path);
  return layout.pagesOf(json, lists.length, (from, to, left) =>
    jsonPage(paging, keep(json, lists, from, to), paths, left),
  );
}

/** The JSON with only those items of the lists that lie between two places. */
function keep(json: string, lists: List[], from: number, to: number): string {
  let page = "";
  let at = 0;
  for (const { start, end } of lists) {
    page += json.slice(at, start) + json.slice(Math.max(start, from), Math.min(end, to - 1));
    at = end;
  }
  return page + json.slice(at);
}

function typesAt(root: TypeRef, path: string[]): ResultType[] {
  return path.reduce((outer, key) => jsonTypes(typesOfKey(outer, key), false), jsonTypes([root], false));
}

/** A part of a tuple would not fit its type. */
function mayBeTuple(root: TypeRef, path: string[]): boolean {
  return typesAt(root, path).some((type) => typeof type === "object" && "positions" in type);
}

/** A record of a few long lists is better cut inside those. */
function isCutByEntry({ size, type }: Paging, path: string[], { longestEntry, outsideLists }: Measures): boolean {
  const types = type === undefined ? ["unknown" as const] : typesAt(type, path);
  // A part of an object with declared keys would not fit its type.
  if (types.some((each) => typeof each === "object" && "keys" in each && Object.keys(each.keys).length > 0))
    return false;
  const half = size * MOST_REPEATED;
  // With no type to tell, a record is an object that has more small entries than a page holds.
  if (types.includes("unknown")) return longestEntry <= half && outsideLists > size;
  return longestEntry <= half || outsideLists > half;
}
