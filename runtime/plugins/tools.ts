import type { App } from "../app/app.ts";
import type { Plugin } from "../app/plugin.ts";
import type { Entry } from "../app/registry.ts";
import type { Operation } from "../execute/operation.ts";
import { invalidParams, stringParam } from "../protocol/errors.ts";
import type { Exchange } from "../protocol/exchange.ts";
import { isRecord, quote } from "../protocol/json.ts";
import { nearest } from "../values/index.ts";

/** No name is longer, so a longer one is no near miss. */
const MAX_NAME_LENGTH = 64;

export const tools: Plugin = {
  name: "tools",
  setup(app) {
    app.server.capabilities.tools = app.platform.keepsState ? { listChanged: true } : {};
    app.method("tools/list", app.registry.listMethod("tools"));
    app.method("tools/call", (exchange) => callTool(app, exchange));
  },
};

function callTool(app: App, exchange: Exchange): void {
  const { registry } = app;
  const name = stringParam(exchange.params, "name");
  const tool = registry.ifVisible(exchange.channel, "tool", registry.tools.find(name));
  if (tool instanceof Promise) startLater(app, exchange, name, tool);
  else startCall(app, exchange, name, tool);
}

function startLater(app: App, exchange: Exchange, name: string, tool: Promise<Operation | undefined>): void {
  app.registry.proceed(exchange, tool, (found) => startCall(app, exchange, name, found));
}

function startCall(app: App, exchange: Exchange, name: string, tool: Operation | undefined): void {
  if (tool === undefined) {
    refuseUnknown(app, exchange, name);
    return;
  }
  const input = exchange.params.arguments ?? {};
  if (tool.mirrored && exchange.revision.isModern) exchange.channel.verifyArguments?.(tool.mirrored, input);
  if (isRecord(input)) app.calls.start(exchange, tool, input);
  else app.calls.refuse(exchange, "tool", name, invalidParams('"arguments" must be an object.'));
}

function refuseUnknown({ registry, calls }: App, exchange: Exchange, name: string): void {
  registry.proceed(exchange, registry.visibleItems(exchange.channel, "tools"), (entries) => {
    calls.refuse(exchange, "tool", name, invalidParams(unknownTool(name, entries)));
  });
}

export function unknownTool(name: string, known: Entry[]): string {
  const names = known.map(({ item }) => item.name);
  const meant = name.length <= MAX_NAME_LENGTH * 2 && nearest(name, names);
  return `Unknown tool ${quote(name)}.${meant ? ` Did you mean "${meant}"?` : ""}`;
}
