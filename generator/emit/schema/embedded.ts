// A property's `@schema` is written as a document of its own, so its `$ref`s must move with it into the larger one.

import type { Json, JsonObject } from "../../model.ts";

const MARK = "nbmcp:embedded";

export function embedded(schema: JsonObject): JsonObject {
  return schema.$id === undefined && JSON.stringify(schema).includes('"$ref":"#') ? { ...schema, $id: MARK } : schema;
}

/** The finished schema, with each embedded schema's pointers starting from where it now stands. */
export function withRefsRebased(schema: JsonObject): JsonObject {
  return rebased(schema, "#") as JsonObject;
}

function rebased(json: Json, pointer: string, base?: string): Json {
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return json.map((item, index) => rebased(item, `${pointer}/${index}`, base));
  const root = json.$id === MARK ? pointer : base;
  const entries = Object.entries(json).flatMap(([key, value]): [string, Json][] => {
    if (key === "$id" && value === MARK) return [];
    if (root && key === "$ref" && typeof value === "string") return [[key, value.replace(/^#(?=\/|$)/, () => root)]];
    const step = encodeURIComponent(key.toWellFormed().replaceAll("~", "~0").replaceAll("/", "~1"));
    return [[key, rebased(value, `${pointer}/${step}`, root)]];
  });
  return Object.fromEntries(entries);
}
