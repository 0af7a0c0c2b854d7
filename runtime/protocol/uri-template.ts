import type { UriPart } from "../execute/program.ts";

type Variables = [name: string, value: string][];
type PathPart = Exclude<UriPart, { kind: "query" }>;

/** What would take a path out of its folder: a leading slash, a `..` segment, a backslash, NUL. */
const ESCAPES_FOLDER = /^\/|(?:^|\/)\.\.(?:\/|$)|[\\\0]/;

/** The decoded variables of a URI that fits the template. Takes time linear in the URI's length. */
export function matchTemplate(template: UriPart[], uri: string): Record<string, string> | undefined {
  const last = template.at(-1);
  const queryNames = last?.kind === "query" ? last.names : undefined;
  const queryStart = queryNames && uri.includes("?") ? uri.indexOf("?") : uri.length;
  const inPath = matchPath(
    template.filter((part) => part.kind !== "query"),
    uri.slice(0, queryStart),
  );
  const inQuery = matchQuery(queryNames ?? [], uri.slice(queryStart + 1));
  return inPath && inQuery && Object.fromEntries([...inPath, ...inQuery]);
}

function matchPath(parts: PathPart[], text: string): Variables | undefined {
  const fits = fittingStarts(parts, text);
  if (!fits?.[0]?.[0]) return undefined;
  const variables: Variables = [];
  let start = 0;
  for (const [index, part] of parts.entries()) {
    if (part.kind === "text") {
      start += part.text.length;
      continue;
    }
    // A variable takes as much as it can, so that `{name}.{extension}` cuts at the last dot.
    let end = start;
    while (end < text.length && mayHold(part.kind, text[end])) end++;
    while (!fits[index + 1]?.[end]) end--;
    const value = decode(text.slice(start, end));
    if (value === undefined || ESCAPES_FOLDER.test(value)) return undefined;
    if (part.kind === "segment" && value.includes("/")) return undefined;
    variables.push([part.name, value]);
    start = end;
  }
  return variables;
}

/** For each part, marks the positions from which it and the parts after it match the rest. This replaces backtracking. */
function fittingStarts(parts: PathPart[], text: string): Uint8Array[] | undefined {
  const [first] = parts;
  if (first?.kind === "text" && !text.startsWith(first.text)) return undefined;
  let after = new Uint8Array(text.length + 1);
  after[text.length] = 1;
  const fits = [after];
  for (const part of parts.toReversed()) {
    const here = new Uint8Array(text.length + 1);
    for (let at = text.length - 1; at >= 0; at--) {
      const isFit =
        part.kind === "text"
          ? after[at + part.text.length] && text.startsWith(part.text, at)
          : mayHold(part.kind, text[at]) && (after[at + 1] || here[at + 1]);
      if (isFit) here[at] = 1;
    }
    fits.unshift(here);
    after = here;
  }
  return fits;
}

function mayHold(kind: "segment" | "path", character: string | undefined): boolean {
  return kind === "path" || (character !== "/" && character !== "?" && character !== "#");
}

function matchQuery(names: string[], query: string): Variables | undefined {
  const variables: Variables = [];
  for (const pair of query.split("&", names.length + 1)) {
    if (pair === "") continue;
    const equals = pair.includes("=") ? pair.indexOf("=") : pair.length;
    const name = decode(pair.slice(0, equals)) ?? "";
    const value = decode(pair.slice(equals + 1));
    // A misspelt or repeated filter must not quietly give other data.
    if (value === undefined || !names.includes(name) || variables.some(([seen]) => seen === name)) return undefined;
    variables.push([name, value]);
  }
  return variables;
}

function decode(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}
