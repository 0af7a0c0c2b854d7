// `@schema`: any JSON Schema, compiled whole by ajv.

import { _, Ajv, type KeywordCxt, type Options, str } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { _Code } from "ajv/dist/compile/codegen/code.js";
import standalone from "ajv/dist/standalone/index.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import type { Json, JsonObject, Shape } from "../../model.ts";
import { FORMATS } from "./formats.ts";
import type { GeneratedModule } from "./module.ts";

/** Statements that return ajv's validator for a schema. */
export function rawValidatorCode({ $schema, ...schema }: JsonObject, module: GeneratedModule): string {
  const compile = (unicodeRegExp: boolean): string => {
    const options: Options = {
      strict: false,
      strictNumbers: true,
      validateSchema: false,
      ownProperties: true,
      logger: false,
      unicodeRegExp,
      formats: fullFormats,
      code: { source: true, formats: new _Code(FORMATS) },
    };
    const ajv = String($schema).includes("draft-0") ? new Ajv(options) : new Ajv2020(options);
    replaceKeywords(ajv, module);
    return `const module = {};\n${standalone.default(ajv, ajv.compile(schema))}\nreturn module.exports;`;
  };
  try {
    return compile(true);
  } catch {
    // Users write escapes such as `\-`, which compile only without the `u` flag.
    return compile(false);
  }
}

function replaceKeywords(ajv: Ajv | Ajv2020, module: GeneratedModule): void {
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
