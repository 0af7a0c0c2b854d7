// Prints numbers with the digits that V8 gives them. Asking V8 for each takes longer than all else in a row of data.

import { dropZeros, putAscii, putByte, putDigits, putStringified, reserve, STRINGIFY_IS_FAST } from "./output.ts";

const MINUS = 0x2d;
const DOT = 0x2e;

/** Each is exact. */
const POWERS = [
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
];

/** How near to a limit a choice may be, as a share of it, before it is left to V8. Our own error is far smaller. */
const MARGIN = 1e-6;

/** A shorter list is not worth a piece of its own, and a longer one would be too much to copy. */
const SHORTEST_LIST = 256;
const LONGEST_LIST = 2 ** 20;

/** Writes a long list of finite numbers at once. Returns false, and writes nothing, for any other list. */
export function putNumberList(items: ArrayLike<unknown>): boolean {
  const { length } = items;
  if (length < SHORTEST_LIST || length > LONGEST_LIST || !STRINGIFY_IS_FAST || !Number.isFinite(items[0])) return false;
  // What is checked is what is written, whatever getters or methods the list has.
  const copy = Array.from(items);
  for (let index = 0; index < copy.length; index++) if (!Number.isFinite(copy[index])) return false;
  putStringified(copy as number[]);
  return true;
}

/** For a finite number. */
export function putNumber(number: number): void {
  reserve();
  if (number < 0) putByte(MINUS);
  const size = Math.abs(number);
  const whole = size | 0;
  if (size === whole) putDigits(whole, digitCount(whole));
  else if (size >= 1e-4 && size < 1e8) putDecimal(size, whole);
  else if (size < 1e15 && Number.isInteger(size)) {
    const high = (size / 1e8) | 0;
    putDigits(high, digitCount(high));
    putDigits((size - high * 1e8) | 0, 8);
  } else putAscii(`${size}`);
}

/** Of a whole number below 2 ** 31. The count of its bits tells it to within one. */
function digitCount(whole: number): number {
  const least = ((32 - Math.clz32(whole | 1)) * 1233) >> 12;
  return least + +((whole | 1) >= (POWERS[least] as number));
}

function putDecimal(size: number, whole: number): void {
  const count = digitCount(whole);
  putDigits(whole, count);
  putByte(DOT);
  // No two decimals of up to 15 digits are the same number, so one that gives this number back is the shortest.
  const millionths = Math.floor(size * 1e6 + 0.5);
  if (millionths / 1e6 === size) putDigits((millionths - whole * 1e6) | 0, 6);
  else {
    const leadingZeros = +(size < 0.1) + +(size < 0.01) + +(size < 0.001);
    putLongFraction(size, size - whole, whole > 0 ? 17 - count : 17 + leadingZeros);
  }
  dropZeros();
}

/**
 * Writes what follows the point in the nearest decimal of 15, 16 or 17 digits, whichever is the first to be read as this
 * number. With 17 digits it has so many `places`.
 */
function putLongFraction(size: number, fraction: number, places: number): void {
  const scale = POWERS[places] as number;
  const product = fraction * scale;
  // The exact product is `high * 1e8 + low`, to within 1e-7. `low` is kept above zero.
  const high = ((product * 1e-8) | 0) - 1;
  const low = product - high * 1e8 + productError(fraction, scale, product);
  const unit = (1 - MARGIN) / scale;
  let rounded = ((low * 0.01 + 0.5) | 0) * 100;
  if (size + (rounded - low) * unit !== size) rounded = ((low * 0.1 + 0.5) | 0) * 10;
  if (size + (rounded - low) * unit !== size) rounded = (low + 0.5) | 0;
  const change = rounded - low;
  const isTie = Math.abs(Math.abs(change) - 0.5) < MARGIN || Math.abs(Math.abs(change) - 5) < MARGIN;
  if (isTie || size + change * unit * (1 + 2 * MARGIN) !== size) putAscii(`${size}`.split(".")[1] as string);
  else {
    putDigits(high + ((rounded / 100_000_000) | 0), places - 8);
    putDigits(rounded % 100_000_000, 8);
  }
}

/** Exactly what rounding took from the product of two numbers. Dekker's method: the products of halves are exact. */
function productError(a: number, b: number, product: number): number {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

function upperHalf(number: number): number {
  const spread = number * (2 ** 27 + 1);
  return spread - (spread - number);
}
