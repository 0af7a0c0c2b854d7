// B-FAST packets as MCP results, in the form that B-FAST's own clients look for.

import { fromBase64, toBase64 } from "../values/base64.ts";
import type { Outcome } from "../values/contract.ts";
import { decode } from "./codec.ts";
import { createEncoder, type Encoder } from "./compiled.ts";
import { MIME_TYPE } from "./format.ts";
import { writeUnknown } from "./write-unknown.ts";

export function presentBfastTool(toolName: string, value: unknown, encode: Encoder): Outcome {
  const { bytes, items } = encode.packet(value);
  const uri = `bfast://tool/${toolName}/output`;
  const count = items === undefined ? "" : ` (${items} items)`;
  const form = encode.compress ? "compressed with LZ4" : "uncompressed";
  const summary = `[B-FAST binary payload${count}: ${bytes.length} bytes (${form}) available in embedded resource '${uri}']`;
  const text = `{"type":"text","text":${JSON.stringify(summary)}}`;
  return { members: `"content":[${text},{"type":"resource","resource":${resourceJson(uri, bytes)}}]` };
}

export function presentBfastResource(uri: string, value: unknown, encode: Encoder): Outcome {
  return { members: `"contents":[${resourceJson(uri, encode(value))}]` };
}

/** The JSON text of one base64 packet. */
export function serializeBfastChunk(value: unknown, encode: Encoder): string {
  return `"${toBase64(encode(value))}"`;
}

/** One packet with the list of all chunks, given the texts from `serializeBfastChunk`. */
export function presentBfastChunks(toolName: string, chunks: string[], compress = true): Outcome {
  const values = chunks.map((chunk) => decode(fromBase64(chunk.slice(1, -1)), { maxBytes: Number.POSITIVE_INFINITY }));
  return presentBfastTool(toolName, values, createEncoder([], writeUnknown, compress));
}

function resourceJson(uri: string, packet: Uint8Array): string {
  return `{"uri":${JSON.stringify(uri)},"mimeType":"${MIME_TYPE}","blob":"${toBase64(packet)}"}`;
}
