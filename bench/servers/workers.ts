export { get_weather } from "./tools.ts";

/**
 * Keep a thread busy.
 * @tool
 * @concurrency cpu
 */
export function spin(ms: number) {
  const end = performance.now() + ms;
  while (performance.now() < end);
  return { ms };
}

/**
 * Count the primes below a limit, by trial division.
 * @tool
 * @concurrency cpu
 */
export function count_primes(limit: number) {
  let count = 0;
  for (let candidate = 2; candidate < limit; candidate++) {
    let divisor = 2;
    while (divisor * divisor <= candidate && candidate % divisor !== 0) divisor++;
    if (divisor * divisor > candidate) count++;
  }
  return { count };
}

/** @tool */
export function echo_io(text: string) {
  return { text };
}

/** @tool @concurrency cpu */
export function echo_cpu(text: string) {
  return { text };
}

/** @tool @concurrency process */
export function echo_process(text: string) {
  return { text };
}
