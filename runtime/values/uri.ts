// URIs as RFC 3986 compares them, and the form in which the build hands a URI template to the server.

/** An escaped UTF-8 sequence, or any other escape. */
const ESCAPE = /%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|%[\da-f]{2}/gi;
const STRAY_PERCENT = /%(?![\da-f]{2})/i;
/** Characters that mean something else once they are escaped. */
const RESERVED = "%:/?#[]@!$&'()*+,;=";

/** The same text for all spellings of a URI: `müsli`, `m%C3%BCsli` and `m%c3%bcsli`. */
export function canonicalUri(uri: string): string {
  // After a stray percent sign, decoding could make a new escape.
  if (!uri.includes("%") || STRAY_PERCENT.test(uri)) return uri;
  return uri.replace(ESCAPE, (sequence) => {
    const character = percentDecoded(sequence);
    return character === undefined || RESERVED.includes(character) ? sequence.toUpperCase() : character;
  });
}

/** The usual spellings of a URI: as given, canonical, and as a template expands it. */
export function spellingsOf(uri: string): string[] {
  const canonical = canonicalUri(uri);
  return [uri, canonical, canonical.toWellFormed().replace(/[^!-~]+|["<>\\^`{|}]/g, encodeURIComponent)];
}

export function percentDecoded(text: string): string | undefined {
  try {
    return text.includes("%") ? decodeURIComponent(text) : text;
  } catch {
    return undefined;
  }
}

/**
 * How a variable's type takes a list. An empty list expands to nothing, so one that is "required" is empty when it is
 * absent. "orScalar" takes a single item as itself.
 */
export type UriList = "required" | "optional" | "orScalar";

interface Delimited {
  /** The text before the value, which is absent when the value is: the "." of `{.x}`. */
  lead: string;
  /** What an empty value expands to, if the variable takes one. One in a path does not: joined, it could start at the root. */
  whenEmpty?: string;
  /** The characters that end the value, unless they are escaped. */
  stops: string;
}

export interface UriVariable extends Delimited {
  kind: "segment" | "path" | "fragment";
  name: string;
  optional?: true;
  list?: UriList;
  /** What stands between a list's items, if not a comma. */
  separator?: string;
}

/** `{?x,y}` and the `{&z}` that follow it. */
export interface UriQuery extends Delimited {
  kind: "query";
  variables: { name: string; list?: UriList }[];
}

/** `text` is canonical. */
export type UriPart = { kind: "text"; text: string } | UriVariable | UriQuery;
