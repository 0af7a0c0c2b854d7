import type { JsonRecord } from "../execute/call.ts";
import type { Channel } from "../protocol/channel.ts";
import { faultFor } from "../protocol/dispatch.ts";
import { Exchange } from "../protocol/exchange.ts";
import type { Host } from "../transports/host.ts";
import { Session } from "../transports/http/sessions.ts";

/**
 * Adds a step to a method that changes a session and answers at once with an empty result. The answer now waits for
 * `share`, since the client's next request may go to any replica.
 */
export function afterSessionMethod(
  { server, busyChecks }: Host,
  name: string,
  share: (session: Session, params: JsonRecord) => Promise<unknown>,
): void {
  const method = server.legacyMethods.get(name);
  if (method === undefined) return;
  let owed = 0;
  busyChecks.push(() => owed > 0);
  server.handle(name, (exchange) => {
    const { channel, params, client, text } = exchange;
    const { peer, principal } = channel;
    if (!(peer instanceof Session)) return method(exchange);
    const unheard: Channel = {
      peer,
      principal,
      canSend: false,
      send: () => false,
      drained: () => undefined,
      reply() {},
    };
    method(new Exchange(server, unheard, undefined, name, params, client, text));
    owed++;
    share(peer, params)
      .then(
        () => exchange.result(""),
        (error) => exchange.fail(faultFor(server, error)),
      )
      .finally(() => owed--);
  });
}
