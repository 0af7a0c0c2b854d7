import { ts } from "ts-morph";

const ANY_TEXT = "[\\s\\S]*";
const NUMBER = "[+-]?(?:\\d+(?:\\.\\d*)?|\\.\\d+)(?:[eE][+-]?\\d+)?";
const BIGINT = "-?(?:0|[1-9]\\d*)";

const CASE_PATTERNS: Record<string, string> = {
  Uppercase: "\\P{Ll}*",
  Lowercase: "\\P{Lu}*",
  Capitalize: `(?:\\P{Ll}${ANY_TEXT})?`,
  Uncapitalize: `(?:\\P{Lu}${ANY_TEXT})?`,
};

/** The keys of a `[key: number]` signature: numbers as JavaScript writes them. */
export const NUMBER_KEY_PATTERN = "^-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:e[+-]\\d+)?$";

/** What a string must match to have this type. */
export function patternsOf(type: ts.Type): string[] {
  if (type.flags & ts.TypeFlags.TemplateLiteral) return [templatePattern(type as ts.TemplateLiteralType)];
  if (!(type.flags & ts.TypeFlags.StringMapping)) return [];
  return [`^${casePattern(type)}$`, ...patternsOf((type as ts.StringMappingType).type)];
}

function templatePattern({ texts, types }: ts.TemplateLiteralType): string {
  const holes = types.map((type, position) => {
    const after = texts[position + 1] ?? "";
    return holePattern(type, position === types.length - 1 ? undefined : after) + escapeText(after);
  });
  return `^${escapeText(texts[0] ?? "")}${holes.join("")}$`;
}

/** As in the checker, a hole ends at the first occurrence of the text after it, which also keeps matching linear. */
function holePattern(hole: ts.Type, delimiter: string | undefined): string {
  const type = hole.isIntersection() ? (hole.types.find(({ flags }) => !(flags & ts.TypeFlags.Object)) ?? hole) : hole;
  if (type.flags & ts.TypeFlags.NumberLike) return delimiter === "" ? "\\d" : delimiter === "." ? "[+-]?\\d+" : NUMBER;
  if (type.flags & ts.TypeFlags.BigIntLike) return delimiter === "" ? "\\d" : BIGINT;
  if (delimiter === undefined) return casePattern(type);
  if (delimiter === "") return "[\\s\\S]";
  const escaped = escapeText(delimiter);
  return [...delimiter].length === 1 ? `[^${escaped}]*` : `(?:(?!${escaped})[\\s\\S])*`;
}

function casePattern(type: ts.Type): string {
  return (type.flags & ts.TypeFlags.StringMapping ? CASE_PATTERNS[type.symbol.name] : undefined) ?? ANY_TEXT;
}

function escapeText(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
