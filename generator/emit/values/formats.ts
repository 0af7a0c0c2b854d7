import { fullFormats } from "ajv-formats/dist/formats.js";
import type { Test } from "./ajv.ts";
import { type GeneratedModule, literal } from "./module.ts";

/** Code for ajv's formats, which are loaded on first use. */
export const FORMATS = 'require("ajv-formats/dist/formats.js").fullFormats';

/** The test of a `@format`, if it names one that says anything about a string. */
export function formatTest(name: string, module: GeneratedModule): Test | undefined {
  // ajv's own pattern for this one takes quadratic time, and refuses localhost.
  if (name === "url") return (data) => `/^(https?|ftp):\\/\\/\\S+$/i.test(${data}) && ${module.call("isUrl", data)}`;
  const format: unknown = Object.hasOwn(fullFormats, name) ? Reflect.get(fullFormats, name) : undefined;
  if (format instanceof RegExp) return (data) => `${format}.test(${data})`;
  if (typeof format === "function") return (data) => `${FORMATS}[${literal(name)}](${data})`;
  if (typeof format !== "object" || Reflect.get(format as object, "type") === "number") return undefined;
  return (data) => `${FORMATS}[${literal(name)}].validate(${data})`;
}
