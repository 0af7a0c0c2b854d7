// How values are written in a path, a query, a header, a cookie or a form: OpenAPI 3.1.1, "Style Examples".

import { scalarText, stringifyJson } from "./json.ts";
import { isJsonType } from "./media-types.ts";

/**
 * How a parameter or a form's field is written, in OpenAPI's terms. `tabDelimited` is Swagger's `tsv`.
 * @example
 * const commas: Encoding = { style: "form", explode: false };
 */
export interface Encoding {
  style?: "simple" | "label" | "matrix" | "form" | "deepObject" | `${"space" | "pipe" | "tab"}Delimited`;
  explode?: boolean;
  allowReserved?: boolean;
  /** The value is sent whole, as this media type. */
  contentType?: string;
}

class Styled {
  readonly value: unknown;
  readonly encoding: Encoding;

  constructor(value: unknown, encoding: Encoding) {
    this.value = value;
    this.encoding = encoding;
  }
}

/**
 * A parameter's value, with a style other than the default of its location.
 * @example
 * api.json(ctx, "GET /pets", { query: { tags: styled(["a", "b"], { explode: false }) } }); // ?tags=a,b
 */
export function styled(value: unknown, encoding: Encoding): unknown {
  return new Styled(value, encoding);
}

export type Pair = [name: string, text: string];
type Escape = (text: string) => string;

export const verbatim: Escape = (text) => text;

const UNRESERVED = /^[\w.~-]*$/;

/** Leaves only RFC 3986's unreserved characters. */
export const percentEncode: Escape = (text) =>
  UNRESERVED.test(text)
    ? text
    : encodeURIComponent(text.toWellFormed()).replace(
        /[!'()*]/g,
        (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
      );

/** `#`, `&` and `+` stay encoded, since they would end the value or change it. */
const encodeKeepingReserved: Escape = (text) =>
  text.replace(/%[\dA-Fa-f]{2}|[:/?@!$'()*,;=]|([^%:/?@!$'()*,;=]+|%)/g, (kept, other?: string) =>
    other === undefined ? kept : percentEncode(other),
  );

const DELIMITERS: Record<string, string> = { spaceDelimited: " ", pipeDelimited: "|", tabDelimited: "\t" };

function unwrap(given: unknown): [value: unknown, encoding: Encoding] {
  if (!(given instanceof Styled)) return [given, {}];
  const { value, encoding } = given;
  if (encoding.contentType === undefined || value === undefined) return [value, encoding];
  return [isJsonType(encoding.contentType) ? stringifyJson(value) : scalarText(value), {}];
}

/** Nearly every parameter is one, and no default style adds anything to it. */
const isPlainScalar = (given: unknown): boolean => typeof given !== "object" && given !== undefined;

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** The members of an object, or else the items of a list, or the one value, with no names. */
function membersOf(value: unknown, escapeText: Escape, escapeName: Escape): [string | undefined, string][] {
  if (!isRecord(value)) return [value ?? []].flat().map((item) => [undefined, escapeText(scalarText(item))]);
  return Object.entries(value)
    .filter(([, item]) => item != null)
    .map(([name, item]) => [escapeName(name), escapeText(scalarText(item))]);
}

function joined(members: [string | undefined, string][], afterName: string, separator: string): string {
  return members.map(([name, text]) => (name === undefined ? text : name + afterName + text)).join(separator);
}

/** For a path or a header. Gives nothing for an absent value or an empty list. */
export function expand(name: string, given: unknown, escapeText: Escape): string | undefined {
  if (isPlainScalar(given)) return escapeText(scalarText(given));
  const [value, { style = "simple", explode = false }] = unwrap(given);
  const members = membersOf(value, escapeText, escapeText);
  if (members.length === 0) return undefined;
  if (style === "matrix") {
    const pairs = explode ? members : [[undefined, joined(members, ",", ",")]];
    return pairs.map(([key = escapeText(name), text]) => (text === "" ? `;${key}` : `;${key}=${text}`)).join("");
  }
  const prefix = style === "label" ? "." : "";
  const delimiter = DELIMITERS[style];
  const separator = delimiter === undefined ? (explode && prefix) || "," : escapeText(delimiter);
  return prefix + joined(members, explode ? "=" : ",", separator);
}

/** For a query, a cookie or a form. */
export function toPairs(name: string, given: unknown, escapeName: Escape): Pair[] {
  if (isPlainScalar(given)) return [[escapeName(name), escapeName(scalarText(given))]];
  const [value, { style = "form", explode = style === "form", allowReserved }] = unwrap(given);
  const escapeText = allowReserved && escapeName === percentEncode ? encodeKeepingReserved : escapeName;
  if (style === "deepObject") return leavesOf(name, value).map(([key, text]) => [escapeName(key), escapeText(text)]);
  const members = membersOf(value, escapeText, escapeName);
  if (explode) return members.map(([key, text]) => [key ?? escapeName(name), text]);
  const delimiter = DELIMITERS[style];
  const separator = delimiter === undefined ? "," : escapeName(delimiter);
  return members.length === 0 ? [] : [[escapeName(name), joined(members, separator, separator)]];
}

/** OpenAPI defines only the first level. Deeper ones go on as Rails, PHP and Stripe read them: `a[b][0]`. */
function leavesOf(name: string, value: unknown): Pair[] {
  if (value == null) return [];
  if (!isRecord(value) && !Array.isArray(value)) return [[name, scalarText(value)]];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(`${name}[${key}]`, item));
}

export function joinPairs(pairs: Pair[], separator: string): string {
  return pairs.map(([name, text]) => `${name}=${text}`).join(separator);
}
