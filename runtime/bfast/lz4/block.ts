// An LZ4 block is a run of sequences: a token with two 4-bit lengths, literals, and a u16 offset back to a match.
// The last sequence has literals only.

export const MIN_MATCH = 4;
export const MAX_OFFSET = 65_535;
/** A token's length with this value goes on in further bytes, up to the first that is not 255. */
export const LONG_LENGTH = 15;
/** Up to this length, a loop is faster than a call that copies. */
export const SHORT_COPY = 48;
