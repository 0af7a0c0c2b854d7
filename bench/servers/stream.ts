// Every chunk is new memory, so a server that kept chunks would grow by all of them.

/** @tool */
export function* stream_text(chunks: number, chunkBytes: number) {
  for (let index = 0; index < chunks; index++) yield String(index).padEnd(chunkBytes, "x");
}

/** @tool @bfast raw */
export function* stream_floats(chunks: number, chunkBytes: number) {
  for (let index = 0; index < chunks; index++) yield new Float64Array(chunkBytes / 8).fill(index);
}
