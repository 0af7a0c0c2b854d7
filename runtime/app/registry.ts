// The tools, resources and prompts of a server: who sees which, and the text of their lists.

import type { Item } from "../api/hooks.ts";
import type { JsonRecord } from "../execute/call.ts";
import { Catalogue } from "../execute/catalogue.ts";
import type { Operation } from "../execute/operation.ts";
import type { Handlers, ListName } from "../execute/program.ts";
import { isViewOnly } from "../protocol/apps.ts";
import type { Viewer } from "../protocol/channel.ts";
import { downgradeItem } from "../protocol/downgrade.ts";
import { invalidParams, toRpcError } from "../protocol/errors.ts";
import type { Exchange } from "../protocol/exchange.ts";
import { holdsScopes } from "../protocol/scopes.ts";
import type { Method, Server } from "../protocol/server.ts";

/** A promise only where a rule had to wait. */
export type Eventually<Value> = Value | Promise<Value>;

export function after<Value, Next>(
  value: Eventually<Value>,
  next: (value: Value) => Eventually<Next>,
): Eventually<Next> {
  return value instanceof Promise ? value.then(next) : next(value);
}

export interface Entry {
  readonly item: Item;
  /** As its list has it in the newest revision. */
  readonly listed: JsonRecord;
  readonly scopes: string[] | undefined;
}

/** Hides items. A hidden item is in no list, and whoever asks for it is answered as if the server did not have it. */
export interface VisibilityRule {
  appliesTo(viewer: Viewer): boolean;
  /** The entries that it does not hide, in their order. */
  filter(entries: Entry[], viewer: Viewer): Eventually<Entry[]>;
  /** Whether it hides the entry whoever asks. */
  hidesFromAll?(entry: Entry): boolean;
}

const KINDS: Record<ListName, Item["kind"]> = {
  tools: "tool",
  resources: "resource",
  resourceTemplates: "resource",
  prompts: "prompt",
};

export function cacheHints(scope: "public" | "private", ttlMs = 0): string {
  return `"ttlMs":${ttlMs},"cacheScope":"${scope}"`;
}

/** Every way to an item leads through here. What a catalogue finds for a client must pass `ifVisible` or `visibleAmong`. */
export class Registry {
  readonly tools: Catalogue;
  readonly resources: Catalogue;
  readonly prompts: Catalogue;
  readonly completions: Catalogue;
  private readonly server: Server;
  private readonly rules: VisibilityRule[] = [];
  private readonly parsedLists = new Map<ListName, Entry[]>();
  /** By kind and name. */
  private index: Map<string, Entry> | undefined;

  constructor(server: Server, handlers: Handlers) {
    this.server = server;
    this.tools = new Catalogue(handlers, "tool");
    this.resources = new Catalogue(handlers, "resource");
    this.prompts = new Catalogue(handlers, "prompt");
    this.completions = new Catalogue(handlers, "completion");
  }

  /** A rule is asked only about what the earlier ones have left. */
  restrict(rule: VisibilityRule): void {
    this.rules.push(rule);
  }

  /** Whether anything may be hidden from this viewer. */
  restricts(viewer: Viewer): boolean {
    for (const rule of this.rules) if (rule.appliesTo(viewer)) return !viewer.isVetted;
    return false;
  }

  /** The operation, unless it belongs to an item that the viewer does not see. */
  ifVisible(viewer: Viewer, kind: Item["kind"], operation: Operation | undefined): Eventually<Operation | undefined> {
    return this.restricts(viewer) ? this.ifAllowed(viewer, kind, operation) : operation;
  }

  private ifAllowed(
    viewer: Viewer,
    kind: Item["kind"],
    operation: Operation | undefined,
  ): Eventually<Operation | undefined> {
    // The rules run even for nothing, or their own errors would tell a hidden item from an unknown one.
    const names = this.visibleAmong(viewer, kind, operation ? [operation.name] : []);
    return after(names, ({ size }) => (size > 0 ? operation : undefined));
  }

  /** Those of these names that the viewer sees. Scopes do not count here: a caller may ask for more of them. */
  visibleAmong(viewer: Viewer, kind: Item["kind"], names: string[]): Eventually<Set<string>> {
    if (!this.restricts(viewer)) return new Set(names);
    const entries = [...new Set(names)].flatMap((name) => this.entryOf(kind, name) ?? []);
    return after(this.filter(entries, viewer), (kept) => new Set(kept.map(({ item }) => item.name)));
  }

  /** For work that comes with no request, such as a task that another replica has queued. */
  isHiddenFromAll(kind: Item["kind"], name: string): boolean {
    const entry = this.entryOf(kind, name);
    return entry !== undefined && this.rules.some((rule) => rule.hidesFromAll?.(entry));
  }

  /** The items of these lists that the viewer sees, and has the scopes to use. */
  visibleItems(viewer: Viewer, ...lists: ListName[]): Eventually<Entry[]> {
    const entries = lists.flatMap((list) => this.entriesOf(list));
    return this.filter(
      entries.filter(({ scopes }) => holdsScopes(viewer.principal, scopes)),
      viewer,
    );
  }

  /** Goes on with a request once the rules have answered, unless it has been cancelled by then. */
  proceed<Value>(exchange: Exchange, value: Eventually<Value>, next: (value: Value) => void): void {
    if (!(value instanceof Promise)) {
      next(value);
      return;
    }
    exchange.await({ cancel: (rpcError) => exchange.fail(rpcError) });
    value
      .then((settled) => exchange.isOpen && next(settled))
      .catch((error) => exchange.fail(toRpcError(this.server, error)));
  }

  /** The method that answers with a list. A client that sees all of it gets the text that the build wrote. */
  listMethod(name: ListName): Method {
    let hasIcons: boolean | undefined;
    return (exchange) => {
      const { text, scopes } = this.server.program.lists[name];
      const { revision, principal, params, channel } = exchange;
      // A list is one page, so no cursor is ever given out.
      if ((params.cursor ?? "") !== "") throw invalidParams("The cursor is not valid.");
      const isRestricted = this.restricts(channel);
      const hints = revision.isModern ? `,${cacheHints(scopes || isRestricted ? "private" : "public")}` : "";
      if (!revision.hasIcons) hasIcons ??= text.includes('"icons"');
      const isUpToDate = revision.hasIcons || (revision.hasJune2025Fields && !hasIcons);
      if (isUpToDate && !isRestricted && !scopes?.some((needed) => !holdsScopes(principal, needed))) {
        exchange.result(`"${name}":${text}${hints}`);
        return;
      }
      this.proceed(exchange, this.visibleItems(channel, name), (entries) => {
        // A revision with no `_meta` cannot tell the host to keep a tool from the model.
        const shown = revision.hasJune2025Fields ? entries : entries.filter(({ listed }) => !isViewOnly(listed));
        const items = shown.map(({ listed }) => downgradeItem(listed, revision));
        exchange.result(`"${name}":${JSON.stringify(items)}${hints}`);
      });
    };
  }

  private filter(entries: Entry[], viewer: Viewer): Eventually<Entry[]> {
    return this.rules.reduce<Eventually<Entry[]>>(
      (left, rule) => (rule.appliesTo(viewer) ? after(left, (some) => rule.filter(some, viewer)) : left),
      entries,
    );
  }

  private entryOf(kind: Item["kind"], name: string): Entry | undefined {
    this.index ??= new Map(
      (Object.keys(KINDS) as ListName[])
        .flatMap((list) => this.entriesOf(list))
        .map((entry) => [`${entry.item.kind} ${entry.item.name}`, entry]),
    );
    return this.index.get(`${kind} ${name}`);
  }

  /** All of a list, hidden items included. */
  entriesOf(name: ListName): Entry[] {
    const { text, scopes, toolsets } = this.server.program.lists[name];
    const toEntry = (listed: JsonRecord, index: number): Entry => {
      // The user's hooks are given these very objects.
      const item = { kind: KINDS[name], name: listed.name as string, toolsets: Object.freeze(toolsets?.[index] ?? []) };
      return { item: Object.freeze(item), listed, scopes: scopes?.[index] };
    };
    const entries = this.parsedLists.get(name) ?? (JSON.parse(text) as JsonRecord[]).map(toEntry);
    this.parsedLists.set(name, entries);
    return entries;
  }
}
