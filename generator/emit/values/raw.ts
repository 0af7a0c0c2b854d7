// `@schema`: any JSON Schema, compiled whole by ajv.

import { _, type KeywordCxt, str } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { _Code } from "ajv/dist/compile/codegen/code.js";
import standalone from "ajv/dist/standalone/index.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import type { Json, JsonObject, Shape } from "../../model.ts";
import { FORMATS } from "./formats.ts";
import type { GeneratedModule } from "./module.ts";

/** Statements that return ajv's validator for a schema. */
export function rawValidatorCode(schema: JsonObject, module: GeneratedModule): string {
  const ajv = new Ajv2020({
    strict: false,
    strictNumbers: true,
    validateSchema: false,
    ownProperties: true,
    logger: false,
    formats: fullFormats,
    code: { source: true, formats: new _Code(FORMATS) },
  });
  replaceKeywords(ajv, module);
  return `const module = {};\n${standalone.default(ajv, ajv.compile(schema))}\nreturn module.exports;`;
}

function replaceKeywords(ajv: Ajv2020, module: GeneratedModule): void {
  ajv.removeKeyword("uniqueItems").addKeyword({
    keyword: "uniqueItems",
    type: "array",
    error: { message: "must NOT have duplicate items" },
    code(keyword: KeywordCxt) {
      if (keyword.schema) keyword.fail(_`!${new _Code(module.runtime("areDistinct"))}(${keyword.data})`);
    },
  });
  ajv.removeKeyword("multipleOf").addKeyword({
    keyword: "multipleOf",
    type: "number",
    error: { message: ({ schemaCode }) => str`must be a multiple of ${schemaCode}` },
    code(keyword: KeywordCxt) {
      keyword.fail(_`!${new _Code(module.runtime("isMultiple"))}(${keyword.data}, ${keyword.schemaCode})`);
    },
  });
}

const isObject = (json: Json | undefined): json is JsonObject =>
  typeof json === "object" && json !== null && !Array.isArray(json);

/** A shape that takes all that a schema takes, and knows enough of it to repair slips and to name near misses. */
export function sketchOf(schema: Json | undefined): Shape {
  if (!isObject(schema) || schema.$ref || schema.nullable) return { kind: "unknown" };
  const values = schema.enum;
  if (Array.isArray(values) && values.every((value) => typeof value !== "object")) {
    return { kind: "union", members: values.map((value) => ({ kind: "literal", value })) };
  }
  const members = [schema.type ?? []].flat().map((type) => sketchOfType(type, schema));
  return members.length > 1 ? { kind: "union", members } : (members[0] ?? { kind: "unknown" });
}

function sketchOfType(type: Json, schema: JsonObject): Shape {
  if (type === "string" || type === "boolean" || type === "null" || type === "number") return { kind: type };
  if (type === "integer") return { kind: "number", integer: true };
  if (type === "array") return { kind: "array", items: sketchOf(schema.prefixItems ? undefined : schema.items) };
  const required = Array.isArray(schema.required) ? schema.required : [];
  const properties = Object.entries(isObject(schema.properties) ? schema.properties : {});
  const others = schema.patternProperties ? undefined : schema.additionalProperties;
  return {
    kind: "object",
    properties: properties.map(([name, value]) => ({
      name,
      shape: sketchOf(value),
      optional: !required.includes(name),
    })),
    indexes: others === false ? [] : [{ value: sketchOf(others) }],
  };
}
