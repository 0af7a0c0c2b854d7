// One of each kind of request to a pair of replicas. Each fails unless it gets its right answer.

import { deepStrictEqual, ok } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { POST_HEADERS, REVISIONS } from "./messages.js";
import { SMALL_CALL } from "./small-call.js";

const YES = { action: "accept", content: { confirm: true } };
const META = {
  "io.modelcontextprotocol/protocolVersion": REVISIONS[2026],
  "io.modelcontextprotocol/clientCapabilities": {
    elicitation: {},
    extensions: { "io.modelcontextprotocol/tasks": {} },
  },
};

/**
 * @param {string} url
 * @param {object} message
 * @param {Record<string, string>} headers
 */
function post(url, message, headers) {
  const body = JSON.stringify({ jsonrpc: "2.0", ...message });
  return fetch(url, { method: "POST", headers: { ...POST_HEADERS, ...headers }, body });
}

/**
 * @param {Response} response
 * @returns {Promise<any>}
 */
async function resultOf(response) {
  const text = await response.text();
  const { result } = JSON.parse(text);
  ok(result && !result.isError, text);
  return result;
}

/**
 * @param {string} url
 * @param {string} method
 * @param {Record<string, any>} params
 */
function modern(url, method, params) {
  const headers = {
    "MCP-Protocol-Version": REVISIONS[2026],
    "Mcp-Method": method,
    "Mcp-Name": params.name ?? params.taskId,
  };
  return post(url, { id: 1, method, params: { ...params, _meta: META } }, headers).then(resultOf);
}

/**
 * @param {string} url
 * @returns {Promise<Record<string, string>>} The header of a new session.
 */
async function openSession(url) {
  const params = { protocolVersion: REVISIONS[2025], capabilities: { elicitation: {} } };
  const response = await post(url, { id: 1, method: "initialize", params }, {});
  await resultOf(response);
  return { "Mcp-Session-Id": String(response.headers.get("mcp-session-id")) };
}

/**
 * @param {string} url
 * @returns {Promise<string>} Its id.
 */
export async function startTask(url) {
  return (await modern(url, "tools/call", { name: "double", arguments: { value: 21 } })).taskId;
}

/**
 * @param {string} url
 * @param {string} taskId
 */
export async function awaitTask(url, taskId) {
  const { status, result } = await modern(url, "tasks/get", { taskId });
  if (status === "working") await sleep(20).then(() => awaitTask(url, taskId));
  else deepStrictEqual(result?.structuredContent, { value: 42 });
}

/**
 * @param {string} a The URL of one replica.
 * @param {string} b That of the other.
 * @returns {Promise<Record<string, () => Promise<unknown>>>}
 */
export async function sharedRequests(a, b) {
  const session = await openSession(a);
  const taskId = await startTask(a);
  await awaitTask(b, taskId);
  /** @type {(method: string, params: object) => Promise<any>} */
  const legacy = (method, params) => post(b, { id: 1, method, params }, session).then(resultOf);
  return {
    "plain call": () => legacy("tools/call", { name: SMALL_CALL.tool, arguments: SMALL_CALL.args }),
    "resource update": () => modern(a, "tools/call", { name: "touch" }),
    async "question answered elsewhere, 2026"() {
      const { requestState, inputRequests } = await modern(a, "tools/call", { name: "ask" });
      const inputResponses = { [Object.keys(inputRequests)[0]]: YES };
      const { structuredContent } = await modern(b, "tools/call", { name: "ask", requestState, inputResponses });
      ok(structuredContent.isConfirmed);
    },
    async "question answered elsewhere, 2025"() {
      const { body } = await post(a, { id: 1, method: "tools/call", params: { name: "ask" } }, session);
      let text = "";
      for await (const chunk of /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream())) {
        const id = text === "" && /"id":"(.+?)"/.exec(chunk)?.[1];
        if (id) await post(b, { id, result: YES }, session);
        text += chunk;
      }
      ok(text.includes('{"isConfirmed":true}'), text);
    },
    async "cancellation, 2025"() {
      ok((await post(b, { method: "notifications/cancelled", params: { requestId: 1 } }, session)).ok);
    },
    "subscription, 2025": async () => {
      const params = { uri: "note://today" };
      await post(b, { id: 1, method: "resources/subscribe", params }, await openSession(a)).then(resultOf);
    },
    "session end, 2025": async () => ok((await fetch(b, { method: "DELETE", headers: await openSession(a) })).ok),
    "task, from its call to its end": () => startTask(a),
    "tasks/get": () => awaitTask(b, taskId),
  };
}
