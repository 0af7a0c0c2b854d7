// Compares the keywords that bound one value, leaving its members aside.

import type { Json, JsonObject } from "../model.ts";
import { constraintsOf } from "./alternatives.ts";
import { stableJson } from "./stable-json.ts";

/** Compared elsewhere. */
const STRUCTURE = /^(type|const|properties|required|(additional|pattern)Properties|items|prefixItems)$/;

export function limitsOf(schema: JsonObject): string[] {
  return constraintsOf(schema).filter((keyword) => !STRUCTURE.test(keyword));
}

/** The keywords of `outer` that some value of `inner` may break. One that is not known must be the same in both. */
export function unmetLimits(inner: JsonObject, outer: JsonObject): string[] {
  const implied = { ...inner, ...impliedBy(inner.const) };
  return limitsOf(outer).filter(
    (keyword) =>
      stableJson(inner[keyword]) !== stableJson(outer[keyword]) && !meets(implied, keyword, outer[keyword] as Json),
  );
}

function impliedBy(value: Json | undefined): JsonObject {
  if (typeof value === "number") return { minimum: value, maximum: value, multipleOf: value };
  return typeof value === "string" ? { minLength: [...value].length, maxLength: [...value].length } : {};
}

function meets(inner: JsonObject, keyword: string, limit: Json): boolean {
  const bound = limit as number;
  const own = (name: string, otherwise: number): number => (inner[name] as number | undefined) ?? otherwise;
  // Among integers, "more than 0" is "at least 1".
  const step = inner.type === "integer" ? 1 : 0;
  const above = own("exclusiveMinimum", -Infinity);
  const below = own("exclusiveMaximum", Infinity);
  const least = Math.max(own("minimum", -Infinity), step ? Math.floor(above) + step : above);
  const most = Math.min(own("maximum", Infinity), step ? Math.ceil(below) - step : below);
  switch (keyword) {
    case "minimum":
      return least >= bound;
    case "maximum":
      return most <= bound;
    case "exclusiveMinimum":
      return least > bound || above >= bound;
    case "exclusiveMaximum":
      return most < bound || below <= bound;
    case "minLength":
    case "minItems":
    case "minProperties":
      return own(keyword, 0) >= bound;
    case "maxLength":
    case "maxItems":
    case "maxProperties":
      return own(keyword, Infinity) <= bound;
    case "multipleOf":
      return Number.isInteger(Number((own(keyword, step || Number.NaN) / bound).toPrecision(12)));
    case "pattern":
      return typeof inner.const === "string" && new RegExp(limit as string, "u").test(inner.const);
    case "uniqueItems":
      return limit === false;
    default:
      return false;
  }
}
