import { type ContentBlock, ToolError } from "nbmcp";
import { PNG, WAV } from "./media.ts";

/**
 * Returns text. The header checks call the first tool, with no arguments.
 * @tool
 */
export function test_simple_text(): string {
  return "Some plain text.";
}

/**
 * Returns an image.
 * @tool
 */
export function test_image_content() {
  return { type: "image", data: PNG, mimeType: "image/png" };
}

/**
 * Returns a sound.
 * @tool
 */
export function test_audio_content() {
  return { type: "audio", data: WAV, mimeType: "audio/wav" };
}

/**
 * Returns a resource.
 * @tool
 */
export function test_embedded_resource(): ContentBlock {
  return { type: "resource", resource: { uri: "test://embedded", mimeType: "text/plain", text: "Embedded text." } };
}

/**
 * Returns text, an image and a resource.
 * @tool
 */
export function test_multiple_content_types(): ContentBlock[] {
  return [
    { type: "text", text: "Three blocks." },
    { type: "image", data: PNG, mimeType: "image/png" },
    test_embedded_resource(),
  ];
}

/**
 * Always fails.
 * @tool
 */
export function test_error_handling(): string {
  throw new ToolError("This tool always fails.");
}

/**
 * Repeats an argument that HTTP clients also send as a header.
 * @tool
 */
export function test_mirrored_header(
  /** @header Region */
  region: string,
): string {
  return region;
}

/**
 * Takes a contact, under a schema that uses the features of JSON Schema 2020-12.
 * @tool
 * @schema {
 *   "$schema": "https://json-schema.org/draft/2020-12/schema",
 *   "type": "object",
 *   "$defs": {
 *     "address": {
 *       "$anchor": "address",
 *       "type": "object",
 *       "properties": { "street": { "type": "string" }, "city": { "type": "string" } }
 *     }
 *   },
 *   "properties": {
 *     "name": { "type": "string" },
 *     "address": { "$ref": "#/$defs/address" },
 *     "via": { "type": "string", "enum": ["phone", "email"] },
 *     "phone": { "type": "string" },
 *     "email": { "type": "string" }
 *   },
 *   "allOf": [{ "anyOf": [{ "required": ["phone"] }, { "required": ["email"] }] }],
 *   "if": { "properties": { "via": { "const": "phone" } }, "required": ["via"] },
 *   "then": { "required": ["phone"] },
 *   "else": { "required": ["email"] },
 *   "additionalProperties": false
 * }
 */
export function json_schema_2020_12_tool(contact: Record<string, unknown>): string {
  return `Received ${Object.keys(contact).join(", ")}.`;
}
