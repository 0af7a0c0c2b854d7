// "nbmcp/bfast": the B-FAST binary format, for Node and browsers.

export { type DecodeOptions, decode, type EncodeOptions, encode } from "./codec.ts";
export { BfastError } from "./errors.ts";
export { decodeMcpResource } from "./mcp-resource.ts";
