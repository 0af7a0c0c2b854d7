// Content blocks, checked as strictly as clients check them.

import { writeAny } from "./any.ts";
import { isBase64, standardBase64, toBase64 } from "./base64.ts";
import type { Outcome, Piece, Present } from "./contract.ts";
import { asciiPiece, encodedOutcome } from "./outcome.ts";
import { present, serialize } from "./output.ts";
import { isObject, type Key } from "./path.ts";
import { asBoolean, misfit, mismatch, numberText, rootedAt, stringJson, within } from "./write.ts";

export type Field = (out: string, value: unknown, key?: Key) => string;

/** How each key is written. A name that ends in "?" may be absent. */
export type Fields = Record<string, Field>;

/** `root` names the value in a `BrokenValue`. */
export function fieldText(write: Field, value: unknown, root?: string): string {
  return rootedAt(root, () => write("", value));
}

interface ContentBlock {
  type: string;
  text?: string;
  resource?: { text?: string };
  annotations?: object;
  _meta?: object;
}

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

export const text: Field = (out, value, key) => out + stringJson(value, key);
export const record: Field = (out, value, key) =>
  isObject(value) ? out + serialize(() => writeAny(value, key), undefined) : mismatch(value, "an object", key);

const bytes: Field = (out, value, key) => {
  if (value instanceof Uint8Array) return `${out}"${toBase64(value)}"`;
  if (typeof value === "string" && isBase64(value)) return `${out}"${value}"`;
  const data = standardBase64(value);
  return typeof data === "string" && isBase64(data) ? `${out}"${data}"` : misfit(value, "bytes or base64", key);
};

export const fraction: Field = (out, value, key) =>
  typeof value === "number" && value >= 0 && value <= 1 ? out + value : misfit(value, "a number from 0 to 1", key);

export function oneOf(...words: string[]): Field {
  return (out, word, key) =>
    words.includes(word as string) ? text(out, word) : misfit(word, `"${words.join('" or "')}"`, key);
}

const ANNOTATIONS: Fields = {
  "audience?": (out, roles, key) =>
    Array.isArray(roles) && roles.every((role) => role === "user" || role === "assistant")
      ? out + serialize(writeAny, roles)
      : misfit(roles, 'a list of "user" and "assistant"', key),
  "priority?": fraction,
  "lastModified?": (out, time, key) =>
    typeof time !== "string" || ISO_TIME.test(time)
      ? text(out, time, key)
      : misfit(time, "an ISO 8601 time with a zone", key),
};

const annotations: Field = (out, value, key) => writeFields(out, value, key, ANNOTATIONS);

const TEXT_RESOURCE: Fields = { uri: text, "mimeType?": text, text, "_meta?": record };
const BLOB_RESOURCE: Fields = { uri: text, "mimeType?": text, blob: bytes, "_meta?": record };

const resource: Field = (out, value, key) =>
  writeFields(out, value, key, isObject(value) && value.blob !== undefined ? BLOB_RESOURCE : TEXT_RESOURCE);

export function listOf(write: Field): Field {
  return (out, list, key) => {
    if (!Array.isArray(list)) mismatch(list, "an array", key);
    try {
      let items = `${out}[`;
      for (let index = 0; index < list.length; index++) items = write(index ? `${items},` : items, list[index], index);
      return `${items}]`;
    } catch (error) {
      within(error, key);
    }
  };
}

export const icon: Field = (out, value, key) =>
  writeFields(out, value, key, {
    src: text,
    "mimeType?": text,
    "sizes?": listOf(text),
    "theme?": oneOf("light", "dark"),
  });

const LISTED_RESOURCE: Fields = {
  uri: text,
  name: text,
  "title?": text,
  "description?": text,
  "mimeType?": text,
  "size?": (out, size, key) => out + numberText(size, key),
  "icons?": (out, icons, key) => listOf(icon)(out, icons, key),
};

const FIELDS: Record<string, Fields> = {
  text: { text },
  image: { data: bytes, mimeType: text },
  audio: { data: bytes, mimeType: text },
  resource: { resource },
  resource_link: LISTED_RESOURCE,
};

interface Member {
  name: string;
  label: string;
  isRequired: boolean;
  write: Field;
}

const knownMembers = /* @__PURE__ */ new WeakMap<Fields, Member[]>();

function membersOf(fields: Fields): Member[] {
  let members = knownMembers.get(fields);
  if (members === undefined) {
    members = Object.entries(fields).map(([field, write]) => {
      const name = field.replace("?", "");
      return { name, label: `"${name}":`, isRequired: name === field, write };
    });
    knownMembers.set(fields, members);
  }
  return members;
}

export function writeFields(out: string, value: unknown, key: Key | undefined, fields: Fields): string {
  if (!isObject(value)) mismatch(value, "an object", key);
  let members = "";
  try {
    for (const { name, label, isRequired, write } of membersOf(fields)) {
      const item = value[name];
      if (isRequired || item !== undefined) members = write(members ? `${members},${label}` : label, item, name);
    }
  } catch (error) {
    within(error, key);
  }
  return `${out}{${members}}`;
}

const annotated = /* @__PURE__ */ new Map<unknown, Fields>();

/** Undefined unless it is a content block of a known type. */
export function annotatedFields(block: unknown): Fields | undefined {
  if (annotated.size === 0) {
    for (const [type, fields] of Object.entries(FIELDS))
      annotated.set(type, { type: text, ...fields, "annotations?": annotations, "_meta?": record });
  }
  return isObject(block) ? annotated.get(block.type) : undefined;
}

export const writeBlock: Field = (out, block, key) =>
  writeFields(out, block, key, annotatedFields(block) ?? misfit(block, "a content block of a known type", key));

const writeBlocks: Field = (out, blocks) =>
  Array.isArray(blocks) ? listOf(writeBlock)(out, blocks) : `${writeBlock(`${out}[`, blocks)}]`;

/** One content block with only its known keys. `path` names it in a `BrokenValue`. */
export function serializeBlock(block: unknown, path: string): string {
  return fieldText(writeBlock, block, path);
}

/** An item of `resources/list`. */
export function serializeListedResource(value: unknown, path: string): string {
  const fields = { ...LISTED_RESOURCE, "annotations?": annotations, "_meta?": record };
  return fieldText((out, item) => writeFields(out, item, undefined, fields), value, path);
}

/** An item of a read's `contents`. */
export function serializeContents(value: unknown, path: string): string {
  return fieldText(resource, value, path);
}

/** The members of a result's `_meta`, if it has any. */
export function serializeMeta(meta: unknown): string | undefined {
  return meta === undefined ? undefined : fieldText(record, meta, "result._meta").slice(1, -1) || undefined;
}

export function presentContent(value: unknown): Outcome {
  return contentOf(value, "result");
}

/** A multiple of three, whose base64 is a string of the size that V8 makes most cheaply. */
const MEDIA_PIECE_BYTES = 90_000;
const AFTER_DATA: Fields = { mimeType: text, "annotations?": annotations, "_meta?": record };

function isLongMedia(block: unknown): block is { type: "image" | "audio"; data: Uint8Array } {
  if (!isObject(block) || (block.type !== "image" && block.type !== "audio")) return false;
  return block.data instanceof Uint8Array && block.data.length > MEDIA_PIECE_BYTES / 10;
}

/** A block whose long data, if it has any, is not joined to the rest. */
function blockPieces(block: unknown, key?: Key): Piece[] {
  if (!isLongMedia(block)) return [writeBlock("", block, key)];
  const { type, data } = block;
  const pieces: Piece[] = [`{"type":${text("", type)},"data":"`];
  for (let at = 0; at < data.length; at += MEDIA_PIECE_BYTES)
    pieces.push(asciiPiece(toBase64(data.subarray(at, at + MEDIA_PIECE_BYTES))));
  return [...pieces, `",${writeFields("", block, key, AFTER_DATA).slice(1)}`];
}

/** It says what it has seen of the blocks, since to search their JSON for that would copy it. */
function contentOf(content: unknown, root: string): Outcome {
  const isList = Array.isArray(content);
  const blocks: unknown[] = isList ? content : [content];
  const members =
    blocks.some(isLongMedia) && globalThis.Buffer
      ? rootedAt(root, () =>
          Array.from(blocks, (block, at) => [at ? "," : "", ...blockPieces(block, isList ? at : undefined)]).flat(),
        )
      : fieldText(writeBlocks, content, root);
  let isBare = true;
  let textLength = 0;
  for (const block of blocks as ContentBlock[]) {
    isBare &&= (block.type === "text" || block.type === "image") && !block.annotations && !block._meta;
    textLength += (block.type === "text" ? block.text : block.resource?.text)?.length ?? 0;
  }
  if (typeof members === "string") return { members: `"content":${members}`, isBare, textLength };
  return { ...encodedOutcome(['"content":[', ...members, "]"], undefined, textLength), isBare };
}

/** For a type whose `type` is any string: content if the value is, and data otherwise. */
export function presentContentOr(otherwise: Present): Present {
  const isBlock = (block: unknown): boolean => {
    const fields = annotatedFields(block);
    return (
      !!fields &&
      membersOf(fields).every(({ name, isRequired }) => !isRequired || (block as Fields)[name] !== undefined)
    );
  };
  return (value) =>
    (Array.isArray(value) ? value.every(isBlock) : isBlock(value)) ? presentContent(value) : otherwise(value);
}

export function presentToolResult(value: unknown): Outcome {
  const writeRecord = (data: unknown): void => (isObject(data) ? writeAny(data) : mismatch(data, "an object"));
  return presentParts(value, (data) => present(writeRecord, data, "result.structuredContent"), false, false);
}

/** For a `ToolResult<T>`. Only an error may lack the `structuredContent` if it `isRequired`. */
export function presentTypedResult(presentData: Present, isRequired: boolean, isWrapped: boolean): Present {
  return (value) => presentParts(value, presentData, isRequired, isWrapped);
}

/** Of what `presentData` makes, only the structured content is used. */
function presentParts(value: unknown, presentData: Present, isRequired: boolean, isWrapped: boolean): Outcome {
  const result = isObject(value) ? value : {};
  const isError = (result.isError !== undefined && asBoolean(result.isError, "isError")) || undefined;
  const content = contentOf(result.content, "result.content");
  const isStructured = result.structuredContent !== undefined || (isRequired && !isError);
  const data = isStructured ? presentData(result.structuredContent) : undefined;
  const meta = serializeMeta(result._meta);
  const { isBare } = content;
  if (data === undefined) return Object.assign(content, { meta, isError });
  const pieces = asObject(data.encoded ? (data.encoded.structured as Piece[]) : [data.structured as string], isWrapped);
  if (!data.encoded && !content.encoded)
    return { members: content.members, isBare, structured: pieces.join(""), meta, isError };
  return {
    ...encodedOutcome(content.encoded ? content.encoded.members : [content.members], pieces),
    isBare,
    meta,
    isError,
  };
}

/** Older revisions take anything but an object only under a key. */
function asObject(json: Piece[], isWrapped: boolean): Piece[] {
  const first = json[0] as Piece;
  const isObjectAlready = !isWrapped && (typeof first === "string" ? first : first.latin1).startsWith("{");
  return isObjectAlready ? json : ['{"result":', ...json, "}"];
}
