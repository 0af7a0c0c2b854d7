// The least that a Node server can do and still give the same replies: no validation, no protocol, no limits.

import { PROMPTS, RESOURCES, TOOLS } from "by-hand";
import { stored } from "../workloads/stored.ts";
import { IDENTITY } from "./common.js";
import { blockOf, errorResult, isBlock, promptResult, resourceResult, structuredOf, whenSettled } from "./results.js";

const MODERN_MEMBERS = `,"resultType":"complete","_meta":{"io.modelcontextprotocol/serverInfo":${JSON.stringify(IDENTITY)}}`;
const REFUSAL = membersOf(errorResult(new Error("Invalid arguments.")));

/** @param {object} result */
function membersOf(result) {
  return JSON.stringify(result).slice(1, -1);
}

/**
 * The value is serialized once for both of its places, and the envelope not at all.
 * @param {any} value
 * @returns {string}
 */
function toolMembers(value) {
  if (typeof value === "string") return `"content":[{"type":"text","text":${JSON.stringify(value)}}]`;
  if (isBlock(value)) {
    const { type, data, mimeType } = blockOf(value);
    return `"content":[{"type":"${type}","data":"${data}","mimeType":"${mimeType}"}]`;
  }
  const json = JSON.stringify(structuredOf(value));
  return `"content":[{"type":"text","text":${JSON.stringify(json)}}],"structuredContent":${json}`;
}

class Context {
  /**
   * @param {any} meta
   * @param {(message: string) => void} notify
   */
  constructor(meta, notify) {
    this.meta = meta;
    this.notify = notify;
  }

  /** A call that can be cancelled needs a signal of its own. */
  get signal() {
    this.controller ??= new AbortController();
    return this.controller.signal;
  }

  progress(/** @type {number} */ progress, /** @type {number} */ total, /** @type {string} */ message) {
    const params = JSON.stringify({ progressToken: this.meta.progressToken, progress, total, message });
    this.notify(`{"jsonrpc":"2.0","method":"notifications/progress","params":${params}}`);
  }
}

/** @type {Record<string, (params: any) => string | Promise<string>>} */
const OTHER_METHODS = {
  initialize: ({ protocolVersion }) =>
    membersOf({ protocolVersion, capabilities: { tools: {} }, serverInfo: IDENTITY }),
  "tools/list": () => stored("tools-list"),
  "prompts/get": ({ name, arguments: args }) => membersOf(promptResult(PROMPTS[name](args))),
  "resources/read": async ({ uri }) => {
    const [scheme, key] = uri.split("://");
    return membersOf(resourceResult(uri, await RESOURCES[scheme]({ key })));
  },
};

/**
 * @param {string} request
 * @param {(message: string) => void} reply Gets "" for a notification.
 * @param {(message: string) => void} notify
 */
export function answer(request, reply, notify) {
  const { id, method, params } = JSON.parse(request);
  if (id === undefined) return reply("");
  const isModern = params._meta?.["io.modelcontextprotocol/protocolVersion"] !== undefined;
  /** @param {string} members */
  const finish = (members) =>
    reply(`{"jsonrpc":"2.0","id":${id},"result":{${members}${isModern ? MODERN_MEMBERS : ""}}}`);
  /** @param {Error} error */
  const fail = (error) => finish(membersOf(errorResult(error)));
  if (method !== "tools/call") return whenSettled(OTHER_METHODS[method], params, undefined, finish, fail);
  // It checks nothing, so the request has to say that it is one to refuse.
  if (params._meta?.invalid) return finish(REFUSAL);
  const context = new Context(params._meta, notify);
  return whenSettled(TOOLS[params.name], params.arguments, context, (value) => finish(toolMembers(value)), fail);
}
