// The `@route` functions: HTTP routes of the user's own, beside the protocol's.

import type { App } from "../app/app.ts";
import { type Plugin, servesHttp } from "../app/plugin.ts";
import { PROVIDER_TOKENS } from "../app/services.ts";
import type { Caller, JsonRecord } from "../execute/call.ts";
import type { ContextSource } from "../execute/context.ts";
import { MissingCapability } from "../execute/errors.ts";
import type { RouteSpec } from "../execute/program.ts";
import { shortOfMemory, shuttingDown } from "../protocol/errors.ts";
import { REQUEST_BYTES } from "../protocol/exchange.ts";
import { maskError } from "../protocol/failure.ts";
import { requireScopes } from "../protocol/scopes.ts";
import { type HttpExchange, TEXT_TYPE } from "../transports/http/exchange.ts";
import { readBytes, refuseRequest } from "../transports/http/respond.ts";
import { canonicalUri } from "../values/uri.ts";
import { matchTemplate } from "./resources/uri-template.ts";

/** These describe one connection. A response that came from `fetch` brings those of another. */
const HOP_BY_HOP = ["connection", "keep-alive", "transfer-encoding"];
/** `fetch` has decoded its response's body, and left these as they were. */
const OF_ENCODED_BODY = ["content-encoding", "content-length"];
const SHUT_DOWN = new Error("The server shut down before the request finished.");

export const routes: Plugin = {
  name: "routes",
  isActive: servesHttp,
  setup(app) {
    const running = new Map<AbortController, RouteSpec>();
    app.lifecycle.waitWhile(() => running.size > 0);
    app.lifecycle.onOvertime(() => {
      const names = [...new Set(running.values())].map(({ method, path }) => `${method} ${path}`).join(", ");
      if (names) app.lifecycle.reportLoss(`aborted routes at the end of the grace period (see --grace): ${names}`);
      for (const controller of running.keys()) controller.abort(SHUT_DOWN);
    });
    for (const spec of app.handlers.routes) {
      const { method, path, template, scopes } = spec;
      const variablesIn = (given: string): JsonRecord | undefined =>
        template ? matchTemplate(template, canonicalUri(given)) : {};
      const route = (http: HttpExchange): void => {
        requireScopes(http.principal, scopes);
        readBytes(http, app.site, async (body) => {
          if (app.server.isClosed) return refuseRequest(http, app.site, shuttingDown());
          // The `Request` has a copy.
          const bytes = REQUEST_BYTES + 2 * body.length;
          if (!app.server.memory.hasRoomForCall(http.principal, bytes))
            return refuseRequest(http, app.site, shortOfMemory());
          const hold = app.server.memory.hold(http.principal, bytes);
          const controller = new AbortController();
          running.set(controller, spec);
          await serve(app, spec, http, body, variablesIn(http.path) as JsonRecord, controller);
          running.delete(controller);
          hold.release();
        });
      };
      const access = { isPublic: spec.isAnonymous };
      if (template)
        app.site.patterns.push({
          matches: (given) => !!variablesIn(given),
          methods: new Map([[method, { route, ...access }]]),
        });
      else app.route(method, path, route, access);
    }
  },
};

/** Never rejects. */
async function serve(
  app: App,
  spec: RouteSpec,
  http: HttpExchange,
  body: Uint8Array,
  variables: JsonRecord,
  controller: AbortController,
): Promise<void> {
  const { signal } = controller;
  let isAnswered = false;
  const timer = setTimeout(() => {
    controller.abort(new DOMException("The request timed out.", "TimeoutError"));
    http.respond(504, "The request timed out.", TEXT_TYPE);
  }, spec.timeoutMs ?? app.settings.timeoutMs);
  signal.addEventListener("abort", () => {
    if (signal.reason !== SHUT_DOWN) return;
    clearTimeout(timer);
    // Not 503, on which a sender may count on nothing having run.
    http.respond(500, SHUT_DOWN.message, TEXT_TYPE);
  });
  http.onClose(() => isAnswered || controller.abort());
  try {
    const { url, headers } = http.describe();
    const { method } = http;
    const request = new Request(url, {
      method,
      headers,
      signal,
      body: method === "GET" || method === "HEAD" ? null : body,
    });
    const response = await spec.run(request, variables, contextSource(app, http, signal, spec));
    clearTimeout(timer);
    if (!isResponse(response)) throw new TypeError("The function must return a Response.");
    if (signal.aborted) await response.body?.cancel();
    else await send(app, http, response, controller, () => (isAnswered = true));
  } catch (error) {
    clearTimeout(timer);
    const text = maskError(app.server, `route ${spec.method} ${spec.path}`, error);
    if (!signal.aborted) http.respond(500, text, TEXT_TYPE);
  }
}

/** Frameworks replace the global class with one of their own. */
function isResponse(value: unknown): value is Response {
  const { status, headers } = (value ?? {}) as Partial<Response>;
  return typeof status === "number" && status >= 200 && typeof headers?.getSetCookie === "function";
}

async function send(
  { server, site }: App,
  http: HttpExchange,
  response: Response,
  controller: AbortController,
  onSent: () => void,
): Promise<void> {
  const { status, headers, body } = response;
  const reader = body?.getReader();
  const cancel = (): void => void reader?.cancel().catch(() => {});
  // Such a response has no end of its own, and its client reconnects. So a stop does not wait for it.
  if (reader && http.method === "GET" && headers.get("content-type")?.startsWith("text/event-stream")) {
    const end = (): void => {
      controller.abort();
      cancel();
    };
    try {
      http.onClose(server.openStream(http.principal, end));
    } catch (busy) {
      end();
      return refuseRequest(http, site, busy);
    }
  }
  const dropped = response.type === "default" ? HOP_BY_HOP : [...HOP_BY_HOP, ...OF_ENCODED_BODY];
  for (const [name, value] of headers) {
    if (!dropped.includes(name)) http.setResponseHeader(name, name === "set-cookie" ? headers.getSetCookie() : value);
  }
  if (reader === undefined) {
    onSent();
    http.respond(status);
    return;
  }
  const stream = http.openStream(status, {});
  http.onClose(cancel);
  controller.signal.addEventListener("abort", () => controller.signal.reason === SHUT_DOWN && stream.destroy());
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      stream.write([next.value]);
      await stream.drained();
    }
    onSent();
    stream.end();
  } catch (error) {
    // The status has gone out, so a broken connection is the only way to say that the body is not whole.
    server.report("the body of a route's response failed", error);
    stream.destroy();
  }
}

/** A route has no MCP client to log to or to ask, but it can tell clients of changes. */
function contextSource(app: App, http: HttpExchange, signal: AbortSignal, spec: RouteSpec): ContextSource {
  const { server } = app;
  const providerToken = app.find(PROVIDER_TOKENS);
  const caller: Caller = {
    wantsChunks: false,
    can: () => false,
    progress() {},
    wantsLog: () => false,
    log() {},
    chunk: () => undefined,
    ask: ({ capability }) => Promise.reject(new MissingCapability([capability])),
    announce: (change) => void server.bus.publish("change", change),
  };
  return {
    signal,
    http,
    caller,
    principal: http.principal,
    providerToken: providerToken && (() => providerToken(http.principal)),
    clientInfo: undefined,
    meta: {},
    locals: {},
    reportsProgress: false,
    maxResultBytes: server.settings.maxMessage,
    deadline: Date.now() + (spec.timeoutMs ?? server.settings.timeoutMs),
  };
}
