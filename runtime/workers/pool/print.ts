/** Output that nobody reads must not fill the server's memory. */
const MAX_OUTPUT_BACKLOG_BYTES = 16 * 1024 * 1024;

/** Writes what a worker printed. On stdio, `process.stdout` is already guarded. */
export function print(descriptor: 1 | 2, bytes: Uint8Array): void {
  const stream = descriptor === 1 ? process.stdout : process.stderr;
  if (stream.writableLength < MAX_OUTPUT_BACKLOG_BYTES) stream.write(bytes);
}
