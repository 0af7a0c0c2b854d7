// Figures as text.

import { median, spread } from "../lib/stats.js";

/**
 * @param {number} value
 * @returns {string} With three significant digits.
 */
export function figure(value) {
  return value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

/**
 * @param {number} value
 * @returns {string}
 */
export function times(value) {
  return `${value.toFixed(value < 20 ? 2 : 0)}×`;
}

/**
 * @param {number} share
 * @returns {string}
 */
export function percent(share) {
  return `${Math.round(share * 100)}%`;
}

/**
 * @param {number} value
 * @returns {string}
 */
export function milliseconds(value) {
  return `${figure(value)} ms`;
}

/**
 * @param {number} value
 * @returns {string} In decimal units.
 */
export function bytes(value) {
  if (value >= 1e9) return `${figure(value / 1e9)} GB`;
  if (value >= 1e6) return `${figure(value / 1e6)} MB`;
  return value >= 1e3 ? `${figure(value / 1e3)} kB` : `${figure(value)} B`;
}

/**
 * @param {number[]} samples
 * @param {(value: number) => string} [format]
 * @returns {string} The median, and the spread where there is one.
 */
export function withSpread(samples, format = figure) {
  return samples.length > 1 ? `${format(median(samples))} ±${percent(spread(samples))}` : format(samples[0]);
}
