// A sampling request, checked as strictly as clients check it. MCP 2026-07-28: client/sampling.

import {
  annotatedFields,
  type Field,
  type Fields,
  fieldText,
  fraction,
  icon,
  listOf,
  oneOf,
  record,
  text,
  writeBlock,
  writeFields,
} from "./blocks.ts";
import { isObject } from "./path.ts";
import { asBoolean, misfit, numberText } from "./write.ts";

function objectOf(fields: Fields): Field {
  return (out, value, key) => writeFields(out, value, key, fields);
}

function fieldsOf(block: unknown): Fields | undefined {
  const type = isObject(block) ? block.type : undefined;
  if (type === "tool_use") return { type: text, id: text, name: text, input: record, "_meta?": record };
  if (type !== "tool_result")
    return type === "resource" || type === "resource_link" ? undefined : annotatedFields(block);
  return {
    type: text,
    toolUseId: text,
    content: listOf(writeBlock),
    "structuredContent?": record,
    "isError?": (out, value, key) => out + asBoolean(value, key),
    "_meta?": record,
  };
}

const block: Field = (out, given, key) => {
  const value = typeof given === "string" ? { type: "text", text: given } : given;
  const fields = fieldsOf(value) ?? misfit(value, "text, an image, audio, a tool use or a tool result", key);
  return writeFields(out, value, key, fields);
};

const objectSchema: Field = (out, schema, key) =>
  isObject(schema) && schema.type === "object"
    ? record(out, schema, key)
    : misfit(schema, 'a JSON Schema with type "object"', key);

/** With only its known keys. Throws a `BrokenValue` that names what is wrong. */
export function serializeSampleRequest(request: unknown): string {
  const message = objectOf({
    role: oneOf("user", "assistant"),
    content: (out, content, key) => (Array.isArray(content) ? listOf(block) : block)(out, content, key),
    "_meta?": record,
  });
  const tool = objectOf({
    name: text,
    "title?": text,
    "description?": text,
    inputSchema: objectSchema,
    "outputSchema?": objectSchema,
    "annotations?": record,
    "icons?": listOf(icon),
    "_meta?": record,
  });
  const fields: Fields = {
    messages: listOf(message),
    maxTokens: (out, count, key) =>
      Number.isSafeInteger(count) && (count as number) > 0 ? out + count : misfit(count, "an integer above 0", key),
    "systemPrompt?": text,
    "temperature?": (out, value, key) => out + numberText(value, key),
    "stopSequences?": listOf(text),
    "modelPreferences?": objectOf({
      "hints?": listOf(objectOf({ "name?": text })),
      "costPriority?": fraction,
      "speedPriority?": fraction,
      "intelligencePriority?": fraction,
    }),
    "includeContext?": oneOf("none", "thisServer", "allServers"),
    "metadata?": record,
    "tools?": listOf(tool),
    "toolChoice?": objectOf({ "mode?": oneOf("auto", "required", "none") }),
    "_meta?": record,
  };
  return fieldText(objectOf(fields), request, "request");
}
