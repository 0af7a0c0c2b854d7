/**
 * A seeded linear congruential generator, so that every run measures the same data.
 * @param {number} seed
 * @returns {() => number} From 0 up to 1.
 */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}
