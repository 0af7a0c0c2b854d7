// "nbmcp/view": what a view imports. It runs in the browser.

/// <reference path="./assets.d.ts" preserve="true" />

import { type Fields, Restorer, type ToolResult, textOf, toJson } from "../client/results.ts";
import { openBridge } from "./bridge.ts";
import { followStyles, watchSize } from "./document.ts";
import { loadPages, readers, restorers } from "./features.ts";
import { MANIFEST_ID, type Manifest, type ToolSignature } from "./manifest.ts";
import type { Pages } from "./pages.ts";
import type { ConnectOptions, HostContext, Outcome, State, View } from "./types.ts";

export type { ContentBlock } from "../client/results.ts";
export type { Arguments, ConnectOptions, DisplayMode, HostContext, Result, State, View } from "./types.ts";

/**
 * Connects a view to its host. Call it once. The document then follows the host's theme, and the frame its height.
 * @example
 * import { connect } from "nbmcp/view";
 * import type * as tools from "./tools.ts";
 *
 * const view = connect<typeof tools.forecast, typeof tools>();
 * view.subscribe((state) => {
 *   document.body.textContent = state.status === "ready" ? state.result.summary : state.status;
 * });
 */
export function connect<Tool, Tools = unknown>({ pageByPage, onTeardown }: ConnectOptions = {}): View<Tool, Tools> {
  const {
    initialize,
    tool,
    argumentsPlan = "any",
    tools,
    plans,
  }: Manifest = JSON.parse((document.getElementById(MANIFEST_ID) as HTMLElement).textContent);
  const restorer = new Restorer(plans, restorers);
  const listeners = new Set<(state: State<Tool>) => void>();
  const applyStyles = followStyles();
  let outcome: Outcome<Tool> = { status: "loading" };
  let args: State<Tool>["args"];
  let host: HostContext = {};
  let state: State<Tool> = { ...outcome, host };
  let shown: Pages | undefined;
  let loading: Promise<void> | undefined;
  /** Counts what the host has said of the call, so that pages of an earlier result are dropped. */
  let turn = 0;

  function update(next = outcome): void {
    outcome = next;
    state = { ...outcome, args, host };
    // Apart from each other and from us, so that one that throws stops nothing else.
    for (const listener of listeners) queueMicrotask(() => listeners.has(listener) && listener(state));
  }

  function updateHost(changed: HostContext): void {
    host = { ...host, ...changed };
    applyStyles(host);
    update();
  }

  function begin(status: "loading" | "cancelled"): number {
    shown = undefined;
    update({ status });
    return ++turn;
  }

  const fail = ({ message }: Error): void => update({ status: "error", error: message });

  function read({ as, plan = "any", hasSchema }: ToolSignature, [whole]: Pages): never {
    // Claude puts a note in place of a large result.
    if (hasSchema && !whole.structuredContent)
      throw new Error("The result came without its data. It may be too large.");
    return readers[as](whole, (json) => restorer.restore(json, plan)) as never;
  }

  function checked(result: ToolResult): ToolResult {
    if (result.isError) throw new Error(result.content ? textOf(result) : "The host refused.");
    return result;
  }

  async function request<Reply = ToolResult>(method: string, params?: object): Promise<Reply> {
    await connected;
    return checked(await ask(method, params)) as Reply;
  }

  const callTool = (name: string, given: unknown): Promise<ToolResult> =>
    request("tools/call", { name, arguments: toJson(given) });

  const withPages = async (signature: ToolSignature, pages: Pages, count?: number): Promise<Pages> =>
    loadPages?.(signature, pages, callTool, count) ?? pages;

  function show(pages: Pages, ofTurn: number): void {
    if (ofTurn !== turn) return;
    update({ status: "ready", result: read(tool, pages), hasMore: !!pages[1] });
    shown = pages;
  }

  const [ask, notify] = openBridge({
    "tool-input"({ arguments: given = {} }: { arguments?: Fields }) {
      const named = restorer.restore(given, argumentsPlan) as Fields;
      args = tool.parameters.map((name) => (name ? named[name] : named)) as typeof args;
      begin("loading");
    },
    async "tool-result"(result: ToolResult) {
      const ofTurn = ++turn;
      try {
        show(await withPages(tool, [checked(result)], pageByPage ? 0 : undefined), ofTurn);
      } catch (error) {
        if (ofTurn === turn) fail(error as Error);
      }
    },
    "tool-cancelled": () => begin("cancelled"),
    "host-context-changed": updateHost,
    "ui/resource-teardown": () => onTeardown?.(),
    ping() {},
  });

  const connected = ask<{ hostContext: HostContext }>("ui/initialize", initialize).then(({ hostContext }) => {
    updateHost(hostContext);
    notify("initialized");
    watchSize((size) => notify("size-changed", size));
  });
  connected.catch(fail);

  const blocks = (content: unknown): unknown =>
    typeof content === "string" ? [{ type: "text", text: content }] : content;

  return {
    get state() {
      return state;
    },
    subscribe(listener) {
      listeners.add(listener);
      listener(state);
      return () => void listeners.delete(listener);
    },
    async call(path: string, ...values: unknown[]) {
      const signature = tools[path];
      if (!signature) throw new Error(`"${path}" is no tool, or the build did not see this call.`);
      const given = signature.parameters.map((name, at) => (name ? { [name]: values[at] } : values[at]));
      return read(signature, await withPages(signature, [await callTool(signature.name, Object.assign({}, ...given))]));
    },
    async loadMore() {
      const ofTurn = turn;
      if (shown?.[1])
        loading ??= withPages(tool, shown, 1)
          .then((pages) => show(pages, ofTurn))
          .finally(() => {
            loading = undefined;
          });
      return loading;
    },
    openLink: (url) => request("ui/open-link", { url }),
    sendMessage: (content) => request("ui/message", { role: "user", content: blocks(content) }),
    updateModelContext: (context) =>
      request(
        "ui/update-model-context",
        typeof context === "string" ? { content: blocks(context) } : { structuredContent: toJson(context) },
      ),
    request,
  };
}
