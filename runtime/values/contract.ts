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

/** A long result of a tool, as UTF-8. See outcome.ts. */
export interface EncodedOutcome {
  /** `"content":[…],"structuredContent":{…}`. The content is one bare text block. */
  encoded: Uint8Array;
  /** Where the value of `structuredContent` begins, and how many characters it has. */
  structuredAt: number;
  structuredLength: number;
  meta?: undefined;
  isError?: undefined;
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
  /** `members` is one bare text block, which every revision takes as it is. */
  isBareText?: true;
}

/** Makes the result from what a tool returned, or throws `BrokenValue`. */
export type Present = (value: unknown) => Outcome;
