// What a client sends in each era of MCP.

/** @typedef {"2025" | "2026"} Era */

/**
 * @typedef {object} Call
 * @property {string} tool
 * @property {object} args
 * @property {unknown} [value] The `structuredContent` of the right reply.
 */

/** For 2025, the newest revision that every peer speaks. */
export const REVISIONS = { 2025: "2025-06-18", 2026: "2026-07-28" };

/** Ids count up from here, so that all requests of one call, and all its replies, are equally long. */
export const FIRST_ID = 1_000_000;

const CLIENT_INFO = { name: "bench", version: "1.0.0" };

const MODERN_META = {
  "io.modelcontextprotocol/protocolVersion": REVISIONS[2026],
  "io.modelcontextprotocol/clientCapabilities": {},
  "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
};

export const INITIALIZE = JSON.stringify({
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { protocolVersion: REVISIONS[2025], capabilities: {}, clientInfo: CLIENT_INFO },
});

export const INITIALIZED = JSON.stringify({ jsonrpc: "2.0", method: "notifications/initialized" });

/**
 * @param {Era} era
 * @param {Call} call
 * @param {number} id
 * @param {object} [meta]
 * @returns {string}
 */
export function callText(era, { tool, args }, id, meta) {
  return requestText(era, { method: "tools/call", params: { name: tool, arguments: args, _meta: meta } }, id);
}

/**
 * @param {Era} era
 * @param {{ method: string, params: { _meta?: object } }} request
 * @param {number} id
 * @returns {string}
 */
export function requestText(era, { method, params }, id) {
  const _meta = era === "2026" ? { ...MODERN_META, ...params._meta } : params._meta;
  return JSON.stringify({ jsonrpc: "2.0", id, method, params: { ...params, _meta } });
}

export const POST_HEADERS = { "Content-Type": "application/json", Accept: "application/json, text/event-stream" };

/**
 * @param {Era} era
 * @param {Call} call
 * @returns {Record<string, string>}
 */
export function callHeaders(era, { tool }) {
  const mirrored = era === "2026" ? { "Mcp-Method": "tools/call", "Mcp-Name": tool } : undefined;
  return { ...POST_HEADERS, "MCP-Protocol-Version": REVISIONS[era], ...mirrored };
}
