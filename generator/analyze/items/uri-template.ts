import type { UriPart } from "../../model.ts";

const NAME = /^[A-Za-z_$][\w$]*$/;

/** Cuts a URI into text and variables, or says what is wrong with it. */
export function parseUri(uri: string): UriPart[] | string {
  if (/\s/.test(uri)) return "has white space in it (a description goes before the tag)";
  if (!/^[A-Za-z][A-Za-z0-9+.-]*:./.test(uri)) return "has no scheme";
  const parts: UriPart[] = [];
  for (const [position, piece] of uri.split(/\{([^{}]*)\}/).entries()) {
    const isText = position % 2 === 0;
    if (isText && piece === "") continue;
    const part = isText ? readText(piece) : readExpression(piece);
    if (typeof part === "string") return part;
    const previous = parts.at(-1);
    if (previous?.kind === "query") return "goes on after its {?…}";
    if (previous?.kind !== "text" && (part.kind === "segment" || part.kind === "path"))
      return "has two variables with no text between them";
    if (part.kind === "query" && parts.some((each) => each.kind === "text" && /[?#]/.test(each.text)))
      return 'has a "?" or "#" before its {?…}';
    parts.push(part);
  }
  const names = variablesOf(parts);
  const repeated = names.find((name, position) => names.indexOf(name) !== position);
  return repeated ? `has the variable "${repeated}" twice` : parts;
}

function readText(text: string): UriPart | string {
  return /[{}]/.test(text) ? "has a brace without its partner" : { kind: "text", text };
}

function readExpression(expression: string): UriPart | string {
  const names = expression.replace(/^[+?]/, "").split(",");
  const [name = ""] = names;
  const isQuery = expression.startsWith("?");
  if (!names.every((each) => NAME.test(each)) || (!isQuery && names.length > 1)) {
    return `has {${expression}}, which is not of the form {x}, {+x} or {?x,y}`;
  }
  return isQuery ? { kind: "query", names } : { kind: expression.startsWith("+") ? "path" : "segment", name };
}

export function variablesOf(parts: UriPart[]): string[] {
  return parts.flatMap((part) => (part.kind === "text" ? [] : part.kind === "query" ? part.names : [part.name]));
}

/** Equal for two templates that match the same URIs. */
export function outlineOf(parts: UriPart[]): string {
  return parts.map((part) => (part.kind === "text" ? part.text : `{${part.kind}}`)).join("");
}
