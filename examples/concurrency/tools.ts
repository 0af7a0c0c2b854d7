import type { Context } from "nbmcp";

/**
 * Count the primes below this number.
 * @integer
 * @minimum 0
 * @maximum 1000000000
 */
type Limit = number;

/**
 * Count primes on the main thread. Every other call waits until it is done.
 * @tool
 * @readOnly
 */
export function count_primes_io(below: Limit, context: Context) {
  return countPrimes(below, context);
}

/**
 * Count primes in a worker thread, while the server goes on answering.
 * @tool
 * @readOnly
 * @concurrency cpu
 * @timeout 30s
 */
export function count_primes_cpu(below: Limit, context: Context) {
  return countPrimes(below, context);
}

/**
 * Count primes in a child process, which could even crash without harm to the server.
 * @tool
 * @readOnly
 * @concurrency process
 * @timeout 30s
 */
export function count_primes_process(below: Limit, context: Context) {
  return countPrimes(below, context);
}

/**
 * Answer at once, unless the main thread is busy.
 * @tool
 * @readOnly
 */
export function ping() {
  return "pong";
}

const REPORT_EVERY = 100_000;

function countPrimes(below: number, { progress, signal }: Context) {
  let primes = 0;
  for (let candidate = 2; candidate < below; candidate++) {
    if (isPrime(candidate)) primes++;
    if (candidate % REPORT_EVERY === 0) {
      // A function that stops when it is cancelled keeps its worker. One that does not is ended with it.
      signal.throwIfAborted();
      progress(candidate, below);
    }
  }
  return { primes };
}

function isPrime(candidate: number) {
  for (let divisor = 2; divisor * divisor <= candidate; divisor++) {
    if (candidate % divisor === 0) return false;
  }
  return true;
}
