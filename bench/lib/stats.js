/**
 * @param {number[]} values
 * @param {number} share From 0 to 1.
 * @returns {number} Interpolated between the two nearest values.
 */
export function quantile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * share;
  const below = sorted[Math.floor(position)];
  return below + (sorted[Math.ceil(position)] - below) * (position % 1);
}

/**
 * @param {number[]} values
 * @returns {number}
 */
export function median(values) {
  return quantile(values, 0.5);
}

/**
 * @param {number[]} values
 * @returns {number}
 */
export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/**
 * @param {number[]} values
 * @returns {number} Half the interquartile range, as a share of the median.
 */
export function spread(values) {
  return (quantile(values, 0.75) - quantile(values, 0.25)) / 2 / median(values);
}

/**
 * Measures every subject once a round. Each round begins one subject later, so that drift falls on all alike.
 * @template Subject, Sample
 * @param {Subject[]} subjects
 * @param {number} rounds
 * @param {(subject: Subject) => Promise<Sample>} measure
 * @returns {Promise<Sample[][]>} The samples of each subject.
 */
export async function interleave(subjects, rounds, measure) {
  /** @type {Sample[][]} */
  const samples = subjects.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < subjects.length; turn++) {
      const index = (round + turn) % subjects.length;
      samples[index].push(await measure(subjects[index]));
    }
  }
  return samples;
}

/**
 * @param {() => Promise<unknown>} work
 * @returns {Promise<number>} Milliseconds.
 */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
