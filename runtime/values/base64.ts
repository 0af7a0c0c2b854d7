const CHUNK = 8192;

export function toBase64(bytes: Uint8Array): string {
  if (globalThis.Buffer) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
  let binary = "";
  for (let at = 0; at < bytes.length; at += CHUNK) binary += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return btoa(binary);
}

/** The bytes have their own `ArrayBuffer`, never a slice of Node's shared pool. */
export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  if (globalThis.Buffer) {
    const bytes = Buffer.from(text, "base64");
    return new Uint8Array(bytes.length < bytes.buffer.byteLength ? bytes : bytes.buffer);
  }
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}

/** Decoding is many times as fast as a pattern. It skips white space, which the length gives away. */
export function isBase64(text: string): boolean {
  const padding = text.endsWith("==") ? 2 : text.endsWith("=") ? 1 : 0;
  try {
    return text.length % 4 === 0 && atob(text).length === (text.length / 4) * 3 - padding;
  } catch {
    return false;
  }
}

/** Standard base64 for text that is wrapped, unpadded or in the URL alphabet. */
export function standardBase64(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const text = value
    .replace(/[\r\n]/g, "")
    .replaceAll("-", "+")
    .replaceAll("_", "/");
  return text.padEnd(Math.ceil(text.length / 4) * 4, "=");
}
