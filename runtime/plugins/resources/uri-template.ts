// Reads the variables back out of what a URI template (RFC 6570) expands to.

import { percentDecoded, type UriPart, type UriQuery, type UriVariable } from "../../values/uri.ts";

type Value = string | string[];
type Variables = [name: string, value: Value][];

/** What would take a path out of its folder: a leading slash, a `..` segment, a backslash, NUL. */
const ESCAPES_FOLDER = /^\/|(?:^|\/)\.\.(?:\/|$)|[\\\0]/;

/** The decoded variables of a canonical URI that fits the template. Takes time linear in the URI's length. */
export function matchTemplate(template: UriPart[], uri: string): Record<string, Value> | undefined {
  const [first] = template;
  if (first?.kind === "text" && !uri.startsWith(first.text)) return undefined;
  const scores = scoresOf(template, uri);
  if (!scores[0]?.[0]) return undefined;
  const found: Variables = [];
  let start = 0;
  for (const [index, part] of template.entries()) {
    if (part.kind === "text") {
      start += part.text.length;
      continue;
    }
    const end = endOf(part, uri, start, (scores[index]?.[start] as number) - 1, scores[index + 1] as Uint8Array);
    const text = end === undefined ? undefined : uri.slice(start + part.lead.length, end);
    const variables = part.kind === "query" ? readQuery(part, text ?? "") : readVariable(part, text);
    if (!variables) return undefined;
    found.push(...variables);
    start = end ?? start;
  }
  return Object.fromEntries(found);
}

/** Where a variable ends, if it is present. It takes as much as it can, so `{name}.{extension}` cuts at the last dot. */
function endOf(
  part: UriVariable | UriQuery,
  uri: string,
  start: number,
  wanted: number,
  after: Uint8Array,
): number | undefined {
  const { lead, stops, whenEmpty } = part;
  if (wanted === 0) return undefined;
  if (uri.startsWith(lead, start)) {
    const from = start + lead.length;
    let end = from;
    while (end < uri.length && !stops.includes(uri[end] as string)) end++;
    for (; end > from; end--) if (after[end] === wanted) return end;
  }
  const isEmpty = whenEmpty && uri.startsWith(whenEmpty, start) && after[start + whenEmpty.length] === wanted;
  return isEmpty ? start + whenEmpty.length : undefined;
}

/**
 * For each part and position: 0 if that part and the later ones cannot match the rest, or else 1 more than the most
 * variables that they can fill. This replaces backtracking, and makes `{name}{.extension}` fill both.
 */
function scoresOf(parts: UriPart[], uri: string): Uint8Array[] {
  let after = new Uint8Array(uri.length + 1);
  after[uri.length] = 1;
  const scores = [after];
  for (const part of parts.toReversed()) {
    after = part.kind === "text" ? scoresOfText(part.text, uri, after) : scoresOfVariable(part, uri, after);
    scores.unshift(after);
  }
  return scores;
}

function scoresOfText(text: string, uri: string, after: Uint8Array): Uint8Array<ArrayBuffer> {
  const scores = new Uint8Array(after.length);
  for (let at = uri.indexOf(text); at >= 0; at = uri.indexOf(text, at + 1)) scores[at] = after[at + text.length] ?? 0;
  return scores;
}

function scoresOfVariable(part: UriVariable | UriQuery, uri: string, after: Uint8Array): Uint8Array<ArrayBuffer> {
  const { lead, stops, whenEmpty } = part;
  const scores = part.kind === "query" || part.optional ? after.slice() : new Uint8Array(after.length);
  const offer = (prefix: string, end: number, later: number): void => {
    const start = end - prefix.length;
    if (start >= 0 && later >= (scores[start] || 1) && uri.startsWith(prefix, start)) scores[start] = later + 1;
  };
  /** The best score of the later parts, over the places where a value that starts at `at` may end. */
  let best = 0;
  for (let at = uri.length; at >= 0; at--) {
    best = at < uri.length && !stops.includes(uri[at] as string) ? Math.max(best, after[at + 1] as number) : 0;
    offer(lead, at, best);
    if (whenEmpty) offer(whenEmpty, at, after[at] as number);
  }
  return scores;
}

function readVariable(part: UriVariable, text: string | undefined): Variables | undefined {
  const { kind, name, list, separator = "," } = part;
  if (text === undefined) return list === "required" ? [[name, []]] : [];
  const items = decodeAll(list ? text.split(separator) : [text]);
  const isUnsafe = (item: string): boolean =>
    ESCAPES_FOLDER.test(item) || (kind === "segment" && item.includes("/")) || (item === "" && !part.whenEmpty);
  if (!items || (kind !== "fragment" && items.some(isUnsafe))) return undefined;
  return [[name, valueFrom(items, list)]];
}

function readQuery({ variables }: UriQuery, query: string): Variables | undefined {
  const texts = new Map<string, string[]>();
  for (const [pair] of query.matchAll(/[^&]+/g)) {
    const equals = pair.includes("=") ? pair.indexOf("=") : pair.length;
    const given = percentDecoded(pair.slice(0, equals));
    const variable = variables.find(({ name }) => name === given);
    // A misspelt or repeated filter must not quietly give other data.
    if (!variable || (texts.has(variable.name) && !variable.list)) return undefined;
    if (!texts.has(variable.name)) texts.set(variable.name, []);
    texts.get(variable.name)?.push(pair.slice(equals + 1));
  }
  const values: Variables = [];
  for (const { name, list } of variables) {
    const given = texts.get(name) ?? [];
    const items = decodeAll(list ? given.flatMap((text) => text.split(",")) : given);
    if (!items) return undefined;
    if (items.length > 0 || list === "required") values.push([name, valueFrom(items, list)]);
  }
  return values;
}

function valueFrom(items: string[], list: UriVariable["list"]): Value {
  return !list || (list === "orScalar" && items.length === 1) ? (items[0] as string) : items;
}

function decodeAll(texts: string[]): string[] | undefined {
  const items = texts.map(percentDecoded);
  return items.every((item) => item !== undefined) ? items : undefined;
}
