// Finds lists and their items in a serializer's JSON, which is valid and has no white space, without building a value.

import { endOfString } from "../../protocol/weight.ts";

/** An array, or a record, whose items are its entries. */
export interface List {
  /** The keys that lead to it. */
  path: string[];
  /** Its items lie from `start` up to `end`, where its closing bracket is. */
  start: number;
  end: number;
  /** The place of the comma or the bracket after each item. */
  itemEnds: number[];
}

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
/** A square bracket differs from its brace by this bit alone. */
const BRACE_BIT = 0x20;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** The place of the comma or the closing bracket that follows the value at `start`. */
function endOfValue(json: string, start: number): number {
  for (let at = start, depth = 0; ; at++) {
    let unit = json.charCodeAt(at);
    if (unit === QUOTE) {
      // Most strings are too short for a search to pay.
      for (unit = json.charCodeAt(++at); unit !== QUOTE; unit = json.charCodeAt(++at)) if (unit === BACKSLASH) at++;
    } else if ((unit | BRACE_BIT) === OPEN_BRACE) depth++;
    else if ((unit | BRACE_BIT) === CLOSE_BRACE ? depth-- === 0 : unit === COMMA && depth === 0) return at;
  }
}

/** The sizes of an object, in characters. */
export interface Measures {
  longestEntry: number;
  /** What each page would repeat if only the lists inside it were cut. */
  outsideLists: number;
}

/** The lists of an object that are not empty and not inside another list, in their order, and the object's own keys. */
export function findLists(
  json: string,
  isCutByEntry: (path: string[], measures: Measures) => boolean,
): { lists: List[]; keys: string[] } {
  const lists: List[] = [];
  const keys: string[] = [];
  const readArray = (start: number, path: string[]): number => {
    const itemEnds: number[] = [];
    let at = start;
    while (json[at] !== "]") {
      at = endOfValue(json, at + 1);
      itemEnds.push(at);
    }
    lists.push({ path, start: start + 1, end: at, itemEnds });
    return at + 1;
  };
  const readObject = (start: number, outer: string[]): number => {
    const listsBefore = lists.length;
    const itemEnds: number[] = [];
    let longestEntry = 0;
    let at = start + 1;
    while (json[at] !== "}") {
      if (json[at] === ",") at++;
      const entry = at;
      const value = endOfString(json, at + 1) + 2;
      const path = [...outer, JSON.parse(json.slice(at, value - 1)) as string];
      if (outer.length === 0) keys.push(...path);
      if (json[value] === "{") at = readObject(value, path);
      else at = json[value] === "[" && json[value + 1] !== "]" ? readArray(value, path) : endOfValue(json, value);
      itemEnds.push(at);
      longestEntry = Math.max(longestEntry, at - entry);
    }
    const outsideLists = lists.slice(listsBefore).reduce((rest, list) => rest - (list.end - list.start), at - start);
    if (longestEntry > 0 && isCutByEntry(outer, { longestEntry, outsideLists })) {
      lists.length = listsBefore;
      lists.push({ path: outer, start: start + 1, end: at, itemEnds });
    }
    return at + 1;
  };
  readObject(0, []);
  return { lists, keys };
}
