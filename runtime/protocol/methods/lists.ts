import type { Principal } from "../../api/context.ts";
import type { JsonRecord } from "../../execute/call.ts";
import type { List, ListName } from "../../execute/program.ts";
import { downgradeItem } from "../downgrade.ts";
import { invalidParams } from "../faults.ts";
import { holdsScopes } from "../scopes.ts";
import type { Server } from "../server.ts";

const parsedLists = new WeakMap<List, JsonRecord[]>();

/** The items of a list that this principal may use. */
export function visibleItems(list: List, principal: Principal | undefined): JsonRecord[] {
  const items: JsonRecord[] = parsedLists.get(list) ?? JSON.parse(list.text);
  parsedLists.set(list, items);
  return items.filter((_, index) => holdsScopes(principal, list.scopes?.[index]));
}

export function cacheHints(scope: "public" | "private"): string {
  return `"ttlMs":0,"cacheScope":"${scope}"`;
}

export function serveList(server: Server, method: string, name: ListName): void {
  const list = server.program.lists[name];
  server.handle(method, (exchange) => {
    const { revision, principal, params } = exchange;
    // A list is one page, so no cursor is ever given out.
    if (params.cursor !== undefined && params.cursor !== null) throw invalidParams("The cursor is not valid.");
    let { text } = list;
    if (!revision.hasJune2025Fields) {
      text = JSON.stringify(visibleItems(list, principal).map((item) => downgradeItem(item, revision)));
    } else if (list.scopes?.some((needed) => !holdsScopes(principal, needed))) {
      text = JSON.stringify(visibleItems(list, principal));
    }
    const hints = revision.isModern ? `,${cacheHints(list.scopes ? "private" : "public")}` : "";
    exchange.result(`"${name}":${text}${hints}`);
  });
}
