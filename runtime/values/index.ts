export { serializeAny } from "./any.ts";
export { fromBase64, toBase64 } from "./base64.ts";
export { serializeBlock } from "./blocks.ts";
export { nearest } from "./nearest.ts";
