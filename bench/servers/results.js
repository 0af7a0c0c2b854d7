// From a function's value to the result that nbmcp gives for it, for the floor and the peers.

/** @param {any} value */
export const isBlock = (value) => typeof value === "string" || value.mimeType !== undefined;

/** @param {string | { type: string, data: Buffer, mimeType: string }} value */
export const blockOf = (value) =>
  typeof value === "string"
    ? { type: "text", text: value }
    : { type: value.type, data: value.data.toString("base64"), mimeType: value.mimeType };

/** @param {any} value */
export const structuredOf = (value) => (Array.isArray(value) ? { result: value } : value);

/** @param {unknown} value */
export function toolResult(value) {
  if (isBlock(value)) return { content: [blockOf(value)] };
  const structuredContent = structuredOf(value);
  return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent };
}

/** @param {Error} error */
export const errorResult = ({ message }) => ({ content: [{ type: "text", text: message }], isError: true });

/**
 * @param {string} uri
 * @param {unknown} value
 */
export function resourceResult(uri, value) {
  if (typeof value === "string") return { contents: [{ uri, mimeType: "text/plain", text: value }] };
  if (Buffer.isBuffer(value)) {
    return { contents: [{ uri, mimeType: "application/octet-stream", blob: value.toString("base64") }] };
  }
  return { contents: [{ uri, mimeType: "application/json", text: JSON.stringify(value) }] };
}

/** @param {string | { role: string, content: string }[]} value */
export function promptResult(value) {
  const messages = typeof value === "string" ? [{ role: "user", content: value }] : value;
  return { messages: messages.map(({ role, content }) => ({ role, content: blockOf(content) })) };
}

/**
 * Calls `run`, and makes a promise only if it does.
 * @template Result
 * @param {(args: any, context: any) => unknown} run
 * @param {object} args
 * @param {object | undefined} context
 * @param {(value: any) => Result} onValue
 * @param {(error: Error) => Result} onError
 * @returns {Result | Promise<Result>}
 */
export function whenSettled(run, args, context, onValue, onError) {
  try {
    const value = run(args, context);
    return value instanceof Promise ? value.then(onValue, onError) : onValue(value);
  } catch (error) {
    return onError(/** @type {Error} */ (error));
  }
}
