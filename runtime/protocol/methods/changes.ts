// Tells clients of changed lists and resources: by push in the legacy era, by `subscriptions/listen` in the modern one.

import type { Change, JsonRecord } from "../../execute/call.ts";
import type { Exchange } from "../exchange.ts";
import { invalidParams } from "../faults.ts";
import { isRecord, membersOf, notification } from "../json.ts";
import type { Peer } from "../peer.ts";
import { SUBSCRIPTION_KEY } from "../revisions.ts";
import type { Server } from "../server.ts";

export const LIST_KINDS = ["tools", "resources", "prompts"] as const;

export function serveChanges(server: Server): void {
  server.handle("subscriptions/listen", listen);
}

/** Pushes changes to a legacy peer until the returned function is called. */
export function pushChanges(server: Server, peer: Peer, push: (text: string) => unknown): () => void {
  return server.bus.subscribe("change", (change) => {
    const isWanted =
      "uri" in change ? peer.subscriptions?.has(change.uri) : peer.isInitialized && offers(server, change.list);
    if (isWanted) push(changeNotification(change));
  });
}

function offers(server: Server, list: (typeof LIST_KINDS)[number]): boolean {
  return LIST_KINDS.includes(list) && list in server.capabilities;
}

function changeNotification(change: Change, _meta?: JsonRecord): string {
  return "uri" in change
    ? notification("notifications/resources/updated", membersOf({ uri: change.uri, _meta }))
    : notification(`notifications/${change.list}/list_changed`, membersOf({ _meta }));
}

function listen(exchange: Exchange): void {
  const { server, params, channel } = exchange;
  const filter = params.notifications;
  if (!isRecord(filter)) throw invalidParams('"notifications" must be an object.');
  if (!channel.canSend) throw invalidParams("subscriptions/listen needs a client that accepts text/event-stream.");
  const lists = LIST_KINDS.filter((list) => filter[`${list}ListChanged`] === true && offers(server, list));
  const uris = server.watchable?.(filter.resourceSubscriptions ?? [], exchange.principal);
  server.admitStream();

  const _meta = { [SUBSCRIPTION_KEY]: exchange.id };
  const accepted: JsonRecord = Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true]));
  if (uris?.size) accepted.resourceSubscriptions = [...uris];
  exchange.send(
    notification("notifications/subscriptions/acknowledged", membersOf({ _meta, notifications: accepted })),
  );

  const unsubscribe = server.bus.subscribe("change", (change) => {
    const isWanted = "uri" in change ? uris?.has(change.uri) : lists.includes(change.list);
    // A listener too slow to be told is ended, so that it knows to catch up.
    if (isWanted && !exchange.send(changeNotification(change, _meta))) finish();
  });
  const release = (): void => {
    unsubscribe();
    server.openStreams.delete(finish);
  };
  const finish = (): void => {
    release();
    exchange.result("", membersOf(_meta));
  };
  server.openStreams.add(finish);
  exchange.await(
    {
      cancel(fault) {
        release();
        exchange.fail(fault);
      },
    },
    0,
  );
}
