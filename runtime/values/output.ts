// Where JSON is written. A reply holds a result twice, as JSON and as the text of a string, so each piece goes into two
// regions of one buffer as UTF-8: as it is, and escaped once more. The buffer is reused, and only copies leave this file.

import type { Outcome, Utf8 } from "./contract.ts";
import { asciiPiece, encodedOutcome, isAscii } from "./outcome.ts";
import { fault, presentJson, within } from "./write.ts";

/** Twice this fills the largest `--max-message`. It ends a value that repeats its parts, before memory does. */
const MOST_BYTES = 2 ** 27;
/** Past this, the escaped copy is made only at the end, so that a value which is refused has not taken twice the room. */
const MOST_DOUBLED = 2 ** 23;
/** Up to here a result is quicker to send as one string. Anything but ASCII is slow to decode, and counts many times. */
const MOST_DECODED = 8192;
const COST_BEYOND_ASCII = 32;

/** A string that is long or not plain ASCII is encoded into the start of the buffer, so many code units at a time. */
const STAGED_UNITS = 4096;
/** A longer string would get pages of its own from V8, which cost more than filling them does. */
const REGION_BYTES = 120 * 1024;
const JSON_START = 3 * STAGED_UNITS + 8;
const ESCAPED_START = JSON_START + REGION_BYTES;
const END = ESCAPED_START + REGION_BYTES;
/** Room for a number, a date, or a short string or key, with the whole words that are stored past their ends. */
const SHORT_BYTES = 128;
/** Up to this length a loop is quicker than a call of the encoder. */
const SHORT_STRING = 48;
/** Past this length a string is worth a piece of its own. */
export const LONG_STRING = 8192;
export const LONGEST_ENCODED_KEY = 64;

/** The V8 of Node 25 and later writes long ASCII text and lists of numbers faster than any loop here does. */
export const STRINGIFY_IS_FAST = /* @__PURE__ */ (() => Number.parseInt(globalThis.process?.versions?.v8, 10) >= 14)();

const BEFORE_TEXT = '"content":[{"type":"text","text":"';
const AFTER_TEXT = '"}]';

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
/** `\"`, stored with its low byte first, as all words here are. */
const ESCAPED_QUOTE = 0x225c;

const bytes = /* @__PURE__ */ new Uint8Array(END);
const words = /* @__PURE__ */ (() => new DataView(bytes.buffer))();
/** The same bytes. A platform with no `Buffer` has the web's encoder and decoder, and gets every result as text. */
const buffer = /* @__PURE__ */ (() => globalThis.Buffer?.from(bytes.buffer))();

/** Encodes into the start of the buffer, and gives the count of bytes. */
function stage(text: string): number {
  return buffer ? buffer.write(text) : new TextEncoder().encodeInto(text, bytes).written;
}

function textAt(start: number, end: number): string {
  if (buffer) return buffer.toString("utf8", start, end);
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(start, end));
}

const cursor = {
  json: JSON_START,
  escaped: ESCAPED_START,
  /** What comes before the next key or item: a comma, or the bracket that is yet to open their container. */
  separator: COMMA,
  /** How many more bytes than UTF-16 code units each region holds. */
  surplus: 0,
};

/** Those that are wanted. */
interface Copies {
  json?: Utf8[];
  escaped?: Utf8[];
}

/** One value that is being written. A getter or a `toJSON()` may begin another, which goes after it in the buffer. */
interface Frame {
  jsonStart: number;
  escapedStart: number;
  /** What has been taken out of the buffer: copies as UTF-8, or else the text of the JSON alone. */
  taken: Copies | string;
  /** How many bytes of JSON that is. */
  takenBytes: number;
}

let frame: Frame | undefined;

function utf8At(start: number, end: number): Utf8 {
  return { latin1: buffer.toString("latin1", start, end), length: end - start - cursor.surplus };
}

function countTaken(own: Frame, length: number): void {
  own.takenBytes += length;
  if (own.takenBytes > MOST_BYTES) fault("is too large to send");
}

function escapedCopy({ taken, takenBytes }: Frame): Utf8[] | undefined {
  const { json, escaped } = taken as Copies;
  return json === undefined || takenBytes <= MOST_DOUBLED ? escaped : undefined;
}

/** JSON has nothing to escape but quotes and backslashes, so its bytes beyond ASCII stay as they are. */
function escapePiece(json: Utf8): Utf8 {
  const latin1 = JSON.stringify(json.latin1).slice(1, -1);
  return { latin1, length: json.length + latin1.length - json.latin1.length };
}

/** Empties the regions. */
function take(): void {
  const own = frame as Frame;
  const { jsonStart, escapedStart, taken } = own;
  const { json, escaped } = cursor;
  countTaken(own, json - jsonStart);
  if (typeof taken === "string") own.taken = taken + textAt(jsonStart, json);
  else {
    taken.json?.push(utf8At(jsonStart, json));
    escapedCopy(own)?.push(utf8At(escapedStart, escaped));
  }
  cursor.json = jsonStart;
  cursor.escaped = escapedStart;
  cursor.surplus = 0;
}

/** A long value that is all ASCII and has been checked. Its JSON goes past the buffer. */
export function putStringified(value: string | number[]): void {
  const own = frame as Frame;
  take();
  const json = JSON.stringify(value);
  countTaken(own, json.length);
  if (typeof own.taken === "string") own.taken += json;
  else {
    const piece = asciiPiece(json);
    own.taken.json?.push(piece);
    escapedCopy(own)?.push(typeof value === "string" ? escapePiece(piece) : piece);
  }
}

/** The escaped copy is never the shorter one, so it alone is looked at. */
export function reserve(length = SHORT_BYTES): void {
  if (cursor.escaped > END - length) take();
}

/** For ASCII that needs no escape, after `reserve`. So are the next three. */
export function putByte(byte: number): void {
  bytes[cursor.json++] = bytes[cursor.escaped++] = byte;
}

export function putAscii(text: string): void {
  const { json, escaped } = cursor;
  for (let index = 0; index < text.length; index++)
    bytes[json + index] = bytes[escaped + index] = text.charCodeAt(index);
  cursor.json = json + text.length;
  cursor.escaped = escaped + text.length;
}

/** The first `count` of the four bytes in a word. */
export function putWord(word: number, count: number): void {
  words.setInt32(cursor.json, word, true);
  words.setInt32(cursor.escaped, word, true);
  cursor.json += count;
  cursor.escaped += count;
}

/** A whole number below 2 ** 31, with zeros before it to make `count` digits. That is from 1 to 12. */
export function putDigits(number: number, count: number): void {
  if (count <= 4) {
    putFourDigits(number, count);
    return;
  }
  const upper = (number / 10_000) | 0;
  const top = (upper / 10_000) | 0;
  if (count > 8) putFourDigits(top, count - 8);
  putFourDigits(upper - top * 10_000, Math.min(count - 4, 4));
  putFourDigits(number - upper * 10_000, 4);
}

/** Splits a number below 10,000 into two halves of a word, and then both halves at once. */
function putFourDigits(number: number, count: number): void {
  const hundreds = (number / 100) | 0;
  const pairs = hundreds | ((number - hundreds * 100) << 16);
  const tens = (Math.imul(pairs, 103) >> 10) & 0x000f000f;
  putWord((tens | ((pairs - tens * 10) << 8) | 0x30303030) >> (32 - 8 * count), count);
}

/** Takes back the zeros that end a decimal. */
export function dropZeros(): void {
  while (bytes[cursor.json - 1] === 0x30) {
    cursor.json--;
    cursor.escaped--;
  }
}

export function putQuote(): void {
  bytes[cursor.json++] = QUOTE;
  words.setUint16(cursor.escaped, ESCAPED_QUOTE, true);
  cursor.escaped += 2;
}

/** A string, with its quotes. */
export function putString(text: string): void {
  if (text.length > LONG_STRING && STRINGIFY_IS_FAST && isAscii(text)) {
    putStringified(text);
    return;
  }
  reserve();
  const json = cursor.json + 1;
  const escaped = cursor.escaped + 2;
  bytes[json - 1] = QUOTE;
  words.setUint16(escaped - 2, ESCAPED_QUOTE, true);
  const { length } = text;
  let index = 0;
  if (length <= SHORT_STRING) {
    for (; index + 4 <= length; index += 4) {
      const even = text.charCodeAt(index) | (text.charCodeAt(index + 2) << 16);
      const odd = text.charCodeAt(index + 1) | (text.charCodeAt(index + 3) << 16);
      const word = even | (odd << 8);
      if (((even | odd) & 0xff80ff80) !== 0 || escapeMarks(word) !== 0) break;
      words.setInt32(json + index, word, true);
      words.setInt32(escaped + index, word, true);
    }
    for (; index < length; index++) {
      const unit = text.charCodeAt(index);
      if (unit < 0x20 || unit > 0x7f || unit === QUOTE || unit === BACKSLASH) break;
      bytes[json + index] = bytes[escaped + index] = unit;
    }
  }
  if (index < length) {
    cursor.json = json + index;
    cursor.escaped = escaped + index;
    if (length <= SHORT_STRING) index = putCharacters(text, index);
    putEncoded(text, index);
    putQuote();
  } else {
    bytes[json + length] = QUOTE;
    words.setUint16(escaped + length, ESCAPED_QUOTE, true);
    cursor.json = json + length + 1;
    cursor.escaped = escaped + length + 2;
  }
}

/** The rest of a short string, as far as its first surrogate. Gives the place where it stopped. */
function putCharacters(text: string, from: number): number {
  reserve(7 * SHORT_STRING + SHORT_BYTES);
  let index = from;
  for (; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit < 0x20 || unit === QUOTE || unit === BACKSLASH) putEscape(unit);
    else if (unit < 0x80) putByte(unit);
    else if (unit >= 0xd800 && unit < 0xe000) break;
    else {
      const isTwo = unit < 0x800;
      const lastTwo = ((unit >> 6) & 0x3f) | ((unit & 0x3f) << 8) | 0x8080;
      putWord(isTwo ? lastTwo | 0x40 : 0xe0 | (unit >> 12) | (lastTwo << 8), isTwo ? 2 : 3);
      cursor.surplus += isTwo ? 1 : 2;
    }
  }
  return index;
}

/** The rest of a string. The encoder makes U+FFFD of half a surrogate pair, which would break a host's later requests. */
function putEncoded(text: string, from: number): void {
  for (let start = from, end = 0; start < text.length; start = end) {
    end = Math.min(start + STAGED_UNITS, text.length);
    // A surrogate pair stays together.
    if (end < text.length && text.charCodeAt(end - 1) >> 10 === 0xd800 >> 10) end--;
    const length = stage(text.slice(start, end));
    bytes[length] = 0;
    // A control character takes seven bytes in the escaped copy, and no other code unit takes more.
    reserve(7 * (end - start) + SHORT_BYTES);
    cursor.surplus += length - (end - start);
    for (let at = copyUntilEscape(0); at < length; at = copyUntilEscape(at + 1)) putEscape(bytes[at] as number);
  }
}

/** Copies from the stage, four bytes at a time, and gives the place of the first byte that JSON must escape. */
function copyUntilEscape(start: number): number {
  const toJson = cursor.json - start;
  const toEscaped = cursor.escaped - start;
  for (let at = start; ; at += 4) {
    const word = words.getInt32(at, true);
    words.setInt32(toJson + at, word, true);
    words.setInt32(toEscaped + at, word, true);
    const marks = escapeMarks(word);
    if (marks !== 0) {
      const found = at + ((31 - Math.clz32(marks & -marks)) >> 3);
      cursor.json = toJson + found;
      cursor.escaped = toEscaped + found;
      return found;
    }
  }
}

/**
 * Sets the top bit of the first byte in a word that JSON must escape, if there is one, and perhaps of later bytes.
 * Subtracting sets that bit in a byte that is too small. Flipping 0x02 puts the quote just above the control characters,
 * and flipping 0x5c makes the backslash zero.
 */
function escapeMarks(word: number): number {
  return (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
}

function putEscape(byte: number): void {
  bytes[cursor.escaped++] = BACKSLASH;
  putByte(BACKSLASH);
  if (byte >= QUOTE) {
    bytes[cursor.escaped++] = BACKSLASH;
    putByte(byte);
  } else if (byte >= 8 && byte <= 13 && byte !== 11) putByte("btn fr".charCodeAt(byte - 8));
  else putAscii(`u${byte.toString(16).padStart(4, "0")}`);
}

export function openObject(): void {
  cursor.separator = 0x7b;
}

export function openList(): void {
  cursor.separator = 0x5b;
}

/** Ends an object or a list. */
function close(bracket: number): void {
  reserve();
  if (cursor.separator !== COMMA) putByte(cursor.separator);
  putByte(bracket);
  cursor.separator = COMMA;
}

export const closeObject = (): void => close(0x7d);
export const closeList = (): void => close(0x5d);

/** Begins an item of a list. This and the next two return their key, for the writer of the value. */
export function nextItem(index: number): number {
  reserve();
  putByte(cursor.separator);
  cursor.separator = COMMA;
  return index;
}

/** Begins a member of an object. */
export function nextName(name: string): string {
  nextItem(0);
  putString(name);
  putByte(COLON);
  return name;
}

/** The same, several times as fast, for a key that a type declares. */
export function nextKey({ name, eights }: EncodedKey): string {
  if (eights === undefined) return nextName(name);
  reserve();
  const { json, escaped, separator } = cursor;
  const { length } = name;
  words.setUint16(json, separator | (QUOTE << 8), true);
  words.setUint32(escaped, separator | (ESCAPED_QUOTE << 8), true);
  for (let index = 0; index < eights.length; index++) {
    words.setFloat64(json + 2 + 8 * index, eights[index] as number);
    words.setFloat64(escaped + 3 + 8 * index, eights[index] as number);
  }
  words.setUint16(json + 2 + length, QUOTE | (COLON << 8), true);
  words.setUint32(escaped + 3 + length, ESCAPED_QUOTE | (COLON << 16), true);
  cursor.json = json + length + 4;
  cursor.escaped = escaped + length + 6;
  cursor.separator = COMMA;
  return name;
}

export interface EncodedKey {
  name: string;
  /** If it is short and plain ASCII: each eight of its bytes as the double that has them, which is never NaN. */
  eights: number[] | undefined;
}

export function encodeKeys(...names: string[]): EncodedKey[] {
  return names.map((name) => {
    if (name.length > LONGEST_ENCODED_KEY || /[^ !#-[\]-~]/.test(name)) return { name, eights: undefined };
    const eights: number[] = [];
    stage(name.padEnd(LONGEST_ENCODED_KEY));
    for (let at = 0; at < name.length; at += 8) eights.push(words.getFloat64(at));
    return { name, eights };
  });
}

/** Runs a writer, and then `finish`, which makes the result from the frame. */
function capture<Result>(
  write: (value: never) => void,
  value: unknown,
  taken: Frame["taken"],
  finish: (frame: Frame) => Result,
  root?: string,
): Result {
  const outer = frame;
  // Each value has half the buffer at least.
  if (outer !== undefined) reserve(REGION_BYTES / 2);
  const { json, escaped, separator, surplus } = cursor;
  frame = { jsonStart: json, escapedStart: escaped, taken, takenBytes: 0 };
  cursor.surplus = 0;
  try {
    write(value as never);
    return finish(frame);
  } catch (error) {
    return within(error, undefined, root);
  } finally {
    frame = outer;
    cursor.json = json;
    cursor.escaped = escaped;
    cursor.separator = separator;
    cursor.surplus = surplus;
  }
}

function finishText(own: Frame): string {
  take();
  return own.taken as string;
}

/** Takes the rest, unless the whole is short enough to be decoded. */
function takeIfLong({ jsonStart, taken, takenBytes }: Frame): Copies | undefined {
  if (takenBytes === 0 && cursor.json - jsonStart + COST_BEYOND_ASCII * cursor.surplus <= MOST_DECODED)
    return undefined;
  take();
  return taken as Copies;
}

function finishEncoded({ taken }: Frame): Utf8[] {
  take();
  return (taken as Copies).json as Utf8[];
}

function finishEscaped(own: Frame): string | Utf8[] {
  return takeIfLong(own)?.escaped ?? textAt(own.escapedStart, cursor.escaped);
}

function finishOutcome(own: Frame): Outcome {
  const copies = takeIfLong(own);
  if (copies) {
    const { json, escaped } = copies as Required<Copies>;
    return encodedOutcome([BEFORE_TEXT, ...escaped, ...json.slice(escaped.length).map(escapePiece), AFTER_TEXT], json);
  }
  const members = BEFORE_TEXT + textAt(own.escapedStart, cursor.escaped) + AFTER_TEXT;
  return { members, structured: textAt(own.jsonStart, cursor.json), isBare: true };
}

/** The JSON that a writer writes. `root` names the value in a `BrokenValue`. */
export function serialize(write: (value: never) => void, value: unknown, root?: string): string {
  return capture(write, value, "", finishText, root);
}

/** The same as UTF-8, on a platform that has `Buffer`. */
export function encode(write: (value: never) => void, value: unknown): Utf8[] {
  return capture(write, value, { json: [] }, finishEncoded);
}

/** The same as the inside of a JSON string. */
export function serializeEscaped(write: (value: never) => void, value: unknown): string | Utf8[] {
  if (!buffer) return JSON.stringify(serialize(write, value)).slice(1, -1);
  return capture(write, value, { escaped: [] }, finishEscaped);
}

/** The result that has a writer's JSON as its structured content and as its text. */
export function present(write: (value: never) => void, value: unknown, root?: string): Outcome {
  if (!buffer) return presentJson(serialize(write, value, root));
  return capture(write, value, { json: [], escaped: [] }, finishOutcome, root);
}

/** The same for JSON that is no object, which goes under the key "result". */
export function presentWrapped(write: (value: never) => void, value: unknown): Outcome {
  return present((wrapped) => {
    openObject();
    nextName("result");
    write(wrapped);
    closeObject();
  }, value);
}
