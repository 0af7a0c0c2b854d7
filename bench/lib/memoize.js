/**
 * @template {unknown[]} Args
 * @template Value
 * @param {(...args: Args) => Value} make Runs once for each list of arguments, compared as JSON.
 * @returns {(...args: Args) => Value}
 */
export function memoize(make) {
  const made = new Map();
  return (...args) => {
    const key = JSON.stringify(args);
    if (!made.has(key)) made.set(key, make(...args));
    return made.get(key);
  };
}
