import { nearest } from "../../values/index.ts";
import { refuseCall, startCall } from "../admission.ts";
import type { Exchange } from "../exchange.ts";
import { invalidParams, stringParam } from "../faults.ts";
import { isRecord, quote } from "../json.ts";
import type { Server } from "../server.ts";
import { serveList, visibleItems } from "./lists.ts";

/** No name is longer, so a longer one is no near miss. */
const MAX_NAME_LENGTH = 64;

export function serveTools(server: Server): void {
  server.capabilities.tools = { listChanged: true };
  serveList(server, "tools/list", "tools");
  server.handle("tools/call", callTool);
}

function callTool(exchange: Exchange): void {
  const name = stringParam(exchange.params, "name");
  const tool = exchange.server.tools.find(name);
  const input = exchange.params.arguments ?? {};
  if (tool === undefined) refuseCall(exchange, "tool", name, invalidParams(unknownTool(exchange, name)));
  else if (!isRecord(input)) refuseCall(exchange, "tool", name, invalidParams('"arguments" must be an object.'));
  else startCall(exchange, tool, input);
}

function unknownTool({ server, principal }: Exchange, name: string): string {
  const names = visibleItems(server.program.lists.tools, principal).map((tool) => tool.name as string);
  const meant = name.length <= MAX_NAME_LENGTH * 2 && nearest(name, names);
  return `Unknown tool ${quote(name)}.${meant ? ` Did you mean "${meant}"?` : ""}`;
}
