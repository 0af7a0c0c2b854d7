import { messageOf } from "../execute/errors.ts";
import { EVENTS_SCOPE, holdsScopes } from "../protocol/scopes.ts";
import type { Host } from "../transports/host.ts";
import { openLastingStream } from "../transports/http/event-stream.ts";
import { isToolCall, type ToolEvent, toolEventOf } from "./tool-event.ts";

export function serveEvents({ server, settings, site }: Host): void {
  const { bus } = server;
  server.observers.push((call) => {
    if (!bus.isHeard("toolCall") || !isToolCall(call)) return;
    bus.publish("toolCall", {
      principalId: call.principal?.id,
      json: eventJson(toolEventOf(call, settings.eventPayloads)),
    });
  });
  site.route("GET", "/events", (http) => {
    const { principal } = http;
    const seesAll = holdsScopes(principal, [EVENTS_SCOPE]);
    const stream = openLastingStream(server, http);
    stream.write(JSON.stringify({ server: server.program.name }), "connected");
    http.onClose(
      bus.subscribe("toolCall", ({ principalId, json }) => {
        if (seesAll || principalId === principal?.id) stream.writeOrDrop(json, "tool_call");
      }),
    );
  });
}

/** A function may have changed its arguments into something that is no longer JSON. */
function eventJson(event: ToolEvent): string {
  try {
    return JSON.stringify(event);
  } catch (error) {
    return JSON.stringify({ ...event, arguments: messageOf(error) });
  }
}
