import { writeAny } from "../values/any.ts";
import { BrokenValue, type Outcome, type Utf8 } from "../values/contract.ts";
import { serializeContents, serializeMeta, toBase64 } from "../values/index.ts";
import { encodedOutcome } from "../values/outcome.ts";
import { serializeEscaped } from "../values/output.ts";
import { isObject } from "../values/path.ts";
import { stringJson } from "../values/write.ts";
import { ResourceNotFound } from "./errors.ts";
import type { Call } from "./operation.ts";

/** For a resource with no `@mimeType`. */
export const MIME_TYPES = { text: "text/plain", bytes: "application/octet-stream", json: "application/json" };

type PresentResource = (value: unknown, uri: string) => Outcome;

/** A function that returns nothing says that there is no such resource. */
export function orNotFound(present: PresentResource): (value: unknown, call: Call) => Outcome {
  return (value, call) => {
    if (value === undefined || value === null) throw new ResourceNotFound();
    return present(value, call.uri as string);
  };
}

export function textResource(mimeType = MIME_TYPES.text): PresentResource {
  return (text, uri) => {
    if (typeof text !== "string") throw new BrokenValue("result: expected a string");
    return contents(uri, mimeType, `"text":${stringJson(text)}`);
  };
}

export function bytesResource(mimeType = MIME_TYPES.bytes): PresentResource {
  return (bytes, uri) => {
    if (!isBytes(bytes)) throw new BrokenValue("result: expected bytes");
    return contents(uri, mimeType, `"blob":"${toBase64(bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes))}"`);
  };
}

/** `serialize` gives a value's JSON as the inside of a JSON string. */
export function jsonResource(
  serialize: (value: unknown) => string | Utf8[],
  mimeType = MIME_TYPES.json,
): PresentResource {
  return (value, uri) => {
    const text = serialize(value);
    if (typeof text === "string") return contents(uri, mimeType, `"text":"${text}"`);
    return encodedOutcome([`${beforeBody(uri, mimeType)}"text":"`, ...text, '"}]']);
  };
}

export function dynamicResource(mimeType?: string): PresentResource {
  return (value, uri) => {
    if (typeof value === "string") return textResource(mimeType)(value, uri);
    if (isBytes(value)) return bytesResource(mimeType)(value, uri);
    return jsonResource((data) => serializeEscaped(writeAny, data), mimeType)(value, uri);
  };
}

/** For a `ResourceResult`. */
export function contentsResource(mimeType?: string): PresentResource {
  return (value, uri) => {
    const { contents, _meta } = value as Record<string, unknown>;
    if (!Array.isArray(contents)) throw new BrokenValue("result.contents: expected an array");
    const items = Array.from(contents, (item, index) =>
      serializeContents(
        isObject(item) ? { ...item, uri: item.uri ?? uri, mimeType: item.mimeType ?? mimeType } : item,
        `result.contents[${index}]`,
      ),
    );
    return { members: `"contents":[${items}]`, meta: serializeMeta(_meta) };
  };
}

function isBytes(value: unknown): value is Uint8Array | ArrayBuffer {
  return value instanceof Uint8Array || value instanceof ArrayBuffer;
}

function beforeBody(uri: string, mimeType: string): string {
  return `"contents":[{"uri":${stringJson(uri)},"mimeType":${stringJson(mimeType)},`;
}

function contents(uri: string, mimeType: string, body: string): Outcome {
  return { members: `${beforeBody(uri, mimeType)}${body}}]`, isBare: true };
}
