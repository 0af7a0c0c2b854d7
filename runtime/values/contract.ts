// What the code compiled from a type gives to the rest of the runtime.

/** Why a value does not fit its type, in words from which a model can repair it. */
export class Refusal {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

/** Returns JSON that fits the type (the value itself, or a repaired copy), or a `Refusal`. */
export type Accept = (json: unknown) => unknown;

/** Turns accepted JSON into the declared type: dates, maps, bytes. Leaves its input as it was. */
export type Revive = (json: unknown) => unknown;

/** Gives the JSON text of a value's declared keys, or throws `BrokenValue`. */
export type Serialize = (value: unknown) => string;

/** A returned value breaks its type. The message names the path, and never quotes the value, so any client may see it. */
export class BrokenValue extends Error {}

/** An MCP result as JSON, in pieces, so that it crosses threads and enters any revision's envelope unparsed. */
export type Outcome = TextOutcome | EncodedOutcome;

/**
 * Whole characters as UTF-8, with a byte in each character of a string. Node copies that to a socket as it is. An array
 * of bytes would do too, but V8 collects the whole heap after every 64 MB of those.
 */
export interface Utf8 {
  latin1: string;
  /** Of the text that it stands for. */
  length: number;
}

export type Piece = string | Utf8;

/** A long result. See outcome.ts. */
export interface EncodedOutcome extends Pick<TextOutcome, "meta" | "isError" | "isBare"> {
  /** What a `TextOutcome` has under these keys. */
  encoded: { members: Piece[]; structured: Piece[] | undefined };
  /** Of both together. */
  bytes: number;
  /** How many characters a model is shown: those of the structured content, or else of the text. */
  shownLength: number;
}

export interface TextOutcome {
  encoded?: undefined;
  /** The members but for those below, without braces: `"content":[…]`, `"contents":[…]`, `"messages":[…]`. */
  members: string;
  /** The value of `structuredContent`. */
  structured?: string;
  /** The members of `_meta`, without braces. */
  meta?: string;
  isError?: boolean;
  /** `members` is bare text, images or contents, which every revision takes as they are. */
  isBare?: boolean;
  /** How many characters of text the content has for a model, if that is known without parsing it. */
  textLength?: number;
}

/** Makes the result from what a tool returned, or throws `BrokenValue`. */
export type Present = (value: unknown) => Outcome;
