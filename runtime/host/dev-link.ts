import { isRecord } from "../protocol/json.ts";
import { LIST_KINDS } from "../protocol/methods/changes.ts";
import type { Host } from "../transports/host.ts";

/** The part of a server that `nbmcp dev` runs, by which it hears that there is newer code. */
export function devLink({ server, openers }: Host): void {
  // Not sooner, since a listener holds the event loop, and would hide a start that never finishes.
  openers.push(() =>
    process.on("message", (message) => {
      if (!isRecord(message) || message.nbmcp !== "listChanged") return;
      for (const list of LIST_KINDS) server.bus.publish("change", { list });
    }),
  );
}
