// JSON.parse rounds an integer that a number cannot hold, and a rounded id names another record.

export const TOO_LONG = "It has more digits than a number can hold exactly.";

/** A number as JSON spells it. It has no leading zero, and "007" says more than 7 does. */
export const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/** Numbers hold every integer of up to 15 digits. With the digits written out, V8 skips ahead several times as fast. */
export const MANY_DIGITS = new RegExp("\\d".repeat(16));
const LONG_INTEGER = new RegExp(`${MANY_DIGITS.source}(?<![\\d."]\\d{16})`);
const ESCAPE_QUOTE_OR_LONG_INTEGER = /\\.|"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;

/**
 * Valid JSON text with each integer that would be read as another put in quotes, or nothing if it has none. A `bigint`
 * or a string then gets every digit, and a number refuses it.
 */
export function withLongIntegersQuoted(json: string): string | undefined {
  if (!LONG_INTEGER.test(json)) return undefined;
  let isInString = false;
  const quoted = json.replace(ESCAPE_QUOTE_OR_LONG_INTEGER, (token) => {
    if (token === '"') isInString = !isInString;
    return isInString || token === '"' || keepsItsDigits(token) ? token : `"${token}"`;
  });
  return quoted.length > json.length ? quoted : undefined;
}

/**
 * Whether parsed JSON has no more than so many levels, and no number that may have been rounded. Nearly all has
 * neither, and its value shows that in a fraction of the time that its text would.
 */
export function isOrdinary(json: unknown, levels: number): boolean {
  if (typeof json === "number") return Math.abs(json) <= Number.MAX_SAFE_INTEGER;
  if (typeof json !== "object" || json === null) return true;
  return (
    levels > 0 && (Array.isArray(json) ? hasOrdinaryItems(json, levels - 1) : hasOrdinaryMembers(json, levels - 1))
  );
}

function hasOrdinaryItems(items: unknown[], levels: number): boolean {
  for (let index = 0; index < items.length; index++) if (!isOrdinary(items[index], levels)) return false;
  return true;
}

function hasOrdinaryMembers(object: object, levels: number): boolean {
  for (const key in object) {
    const member: unknown = object[key as keyof object];
    if (typeof member !== "string" && !isOrdinary(member, levels)) return false;
  }
  return true;
}

/** Whether the number that is read from a decimal text is written with the same significant digits. */
export function keepsItsDigits(text: string): boolean {
  return significantDigits(text) === significantDigits(`${Number(text)}`);
}

function significantDigits(number: string): string | undefined {
  return /[1-9](\d*[1-9])?/.exec(number.replace(/e.*|\./gi, ""))?.[0];
}

/** Parses JSON text that stands for an object or an array, as a message is parsed. */
export function parseExactly(json: string): unknown {
  const parsed = JSON.parse(json);
  const quoted = typeof parsed === "object" ? withLongIntegersQuoted(json) : undefined;
  return quoted === undefined ? parsed : JSON.parse(quoted);
}
