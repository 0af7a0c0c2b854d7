// B-FAST packets as MCP results, in the form that B-FAST's own clients look for.

import { fromBase64, toBase64 } from "../values/base64.ts";
import type { Outcome } from "../values/contract.ts";
import { within } from "../values/write.ts";
import { decode } from "./codec.ts";
import { createEncoder, type Encoder } from "./compiled.ts";
import { MIME_TYPE } from "./format.ts";
import { writeUnknown } from "./write-unknown.ts";
import type { Writer } from "./writer.ts";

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
  return presentBfastTool(toolName, chunks, createEncoder([], writeChunks, compress));
}

/** Unpacks one chunk at a time, since together they may be hundreds of times the size of their texts. */
function writeChunks(writer: Writer, chunks: unknown, depth: number): void {
  const texts = chunks as string[];
  writer.list(texts.length, depth);
  for (const [index, text] of texts.entries()) {
    try {
      writeUnknown(writer, decode(fromBase64(text.slice(1, -1)), { maxBytes: Number.POSITIVE_INFINITY }), depth + 1);
    } catch (error) {
      within(error, index);
    }
  }
}

function resourceJson(uri: string, packet: Uint8Array): string {
  return `{"uri":${JSON.stringify(uri)},"mimeType":"${MIME_TYPE}","blob":"${toBase64(packet)}"}`;
}
