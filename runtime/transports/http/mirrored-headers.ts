// A modern request repeats parts of its body in headers, for gateways. They must agree, or a gateway could be misled.

import type { JsonRecord } from "../../execute/call.ts";
import { Fault, HEADER_MISMATCH } from "../../protocol/faults.ts";
import { isRecord } from "../../protocol/json.ts";
import type { Server } from "../../protocol/server.ts";
import { fromBase64 } from "../../values/index.ts";
import type { Http } from "./http.ts";

/** The parameter that `Mcp-Name` repeats. */
const NAMING_PARAMETER = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
  ["tasks/get", "taskId"],
  ["tasks/update", "taskId"],
  ["tasks/cancel", "taskId"],
]);
const WRAPPED = /^=\?base64\?(.*)\?=$/;
const BASE64 = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;
const NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

export function verifyHeaders(server: Server, http: Http, method: string, params: JsonRecord, version: string): void {
  if (http.header("mcp-protocol-version") !== version) throw mismatch("MCP-Protocol-Version");
  if (http.header("mcp-method") !== method) throw mismatch("Mcp-Method");
  const naming = NAMING_PARAMETER.get(method);
  const name = naming && params[naming];
  // A body without its name gets the method's own error.
  if (typeof name !== "string") return;
  if (decode(http.header("mcp-name")) !== name) throw mismatch("Mcp-Name");
  if (method !== "tools/call") return;
  for (const mirrored of server.tools.find(name)?.mirrored ?? []) {
    const header = http.header(`mcp-param-${mirrored.name.toLowerCase()}`);
    if (!agrees(header, valueAt(params.arguments, mirrored.path))) throw mismatch(`Mcp-Param-${mirrored.name}`);
  }
}

function mismatch(header: string): Fault {
  return new Fault(HEADER_MISMATCH, `The header ${header} is missing or malformed, or differs from the body.`, 400);
}

function valueAt(root: unknown, path: string[]): unknown {
  return path.reduce((value, key) => {
    // An object sent as its JSON text is repaired later, and must not slip past this check.
    const object = typeof value === "string" ? parseOrNothing(value) : value;
    return isRecord(object) && Object.hasOwn(object, key) ? object[key] : undefined;
  }, root);
}

function parseOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function agrees(header: string | undefined, value: unknown): boolean {
  if (value === undefined || value === null) return header === undefined;
  const text = decode(header);
  if (typeof value === "number") return NUMBER.test(text ?? "") && Number(text) === value;
  // An object is no value for a mirrored argument, and validation says so.
  return typeof value === "object" || text === String(value);
}

function decode(header: string | undefined): string | undefined {
  const encoded = header?.startsWith("=?") ? WRAPPED.exec(header)?.[1] : undefined;
  if (encoded === undefined) return header;
  return BASE64.test(encoded) ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(fromBase64(encoded)) : undefined;
}
