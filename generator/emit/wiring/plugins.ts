// The runtime's plugins, and which servers hold each. Their order means nothing: each declares what it needs.

import { HTTP_FLAGS, UNIX_FLAGS } from "../../../runtime/adapters/process/flags.ts";
import type { Flags } from "../../../runtime/app/flags.ts";
import { AUDIT_FLAGS } from "../../../runtime/plugins/audit/flags.ts";
import { ACCESS_FLAGS } from "../../../runtime/plugins/auth/flags.ts";
import { JWT_FLAGS, RESOURCE_FLAGS } from "../../../runtime/plugins/auth/token-flags.ts";
import { LOGIN_FLAGS } from "../../../runtime/plugins/login/flags.ts";
import { REDIS_FLAGS } from "../../../runtime/plugins/redis/flags.ts";
import { SEARCH_FLAGS } from "../../../runtime/plugins/search/listing.ts";
import { SESSION_FLAGS } from "../../../runtime/plugins/streamable-http/flags.ts";
import { TOOLSET_FLAGS } from "../../../runtime/plugins/visibility/toolsets.ts";
import type { Item, Model } from "../../model.ts";
import type { BuildOptions, Part } from "../../options.ts";
import { hasCompletions } from "./completions.ts";

type Condition = (model: Model, options: BuildOptions) => boolean | undefined;

export interface PluginEntry {
  /** The name of its export. */
  name: string;
  /** From the runtime's folder. */
  file: string;
  /** It is held only with this `--with` part. */
  part?: Part;
  when?: Condition;
  /** Its flags, for a server that lacks the part to refuse by name, and for `dev` to pass on. */
  flags?: Flags;
  /** The HTTP paths that it serves, which no `@route` may take. A `*` at the end stands for any rest. */
  paths?: string[];
}

export function itemsOf({ tools, resources, prompts }: Model): Item[] {
  return [...tools, ...resources, ...prompts];
}

export function usesWorkers(model: Model): boolean {
  return itemsOf(model).some(({ concurrency }) => concurrency !== "io");
}

const hasTasks: Condition = (model) => model.tools.some(({ task }) => task);
const hasPages: Condition = (model) => model.tools.some(({ paging }) => paging);
const hasViews: Condition = (model) => model.tools.some(({ view }) => view);
const hasResources: Condition = (model, options) =>
  options.isForDev || model.resources.length > 0 || hasViews(model, options);
const hasPrompts: Condition = (model, { isForDev }) => isForDev || model.prompts.length > 0;
const keepsState: Condition = (_, { target }) => target !== "fetch";
const ownsProcess: Condition = (_, { target }) => target === "node";
const watchesResources: Condition = (model, options) => hasResources(model, options) && keepsState(model, options);
const hasIssuedTokens: Condition = (model, { parts }) =>
  parts.includes("jwt") || parts.includes("login") || model.authenticate !== undefined;
const converses: Condition = (model, options) =>
  hasTasks(model, options) ||
  usesWorkers(model) ||
  model.tools.some(({ result }) => result.kind === "stream" || result.kind === "bfastStream") ||
  itemsOf(model).some(({ parameters }) => parameters?.some(({ kind }) => kind === "context")) ||
  [...model.listers, ...model.middleware].some(({ takesContext }) => takesContext) ||
  model.completers.some(({ parameters }) => parameters.includes("context"));
// `dev` gives a new version the subscriptions itself.
const announcesUpdates: Condition = (model, options) =>
  watchesResources(model, options) && (converses(model, options) || model.routes.length > 0) && !options.isForDev;
const callsResourceUpdated: Condition = (model, options) =>
  announcesUpdates(model, options) && model.contextUses.some(({ member }) => member === "resourceUpdated");

export const PLUGINS: PluginEntry[] = [
  { name: "stdio", file: "adapters/process/stdio.ts", part: "stdio", when: ownsProcess },
  { name: "httpListener", file: "adapters/process/http.ts", part: "http", when: ownsProcess, flags: HTTP_FLAGS },
  { name: "unix", file: "adapters/process/unix.ts", part: "unix", when: ownsProcess, flags: UNIX_FLAGS },
  { name: "dev", file: "adapters/process/dev.ts", when: (_, { isForDev }) => isForDev },
  { name: "access", file: "plugins/auth/access.ts", part: "http", flags: ACCESS_FLAGS },
  { name: "audit", file: "plugins/audit/index.ts", part: "audit", flags: AUDIT_FLAGS },
  { name: "completion", file: "plugins/completion.ts", when: hasCompletions },
  { name: "conversation", file: "plugins/conversation/index.ts", when: converses },
  { name: "diagnosticsChannel", file: "plugins/observability/diagnostics-channel.ts", when: keepsState },
  { name: "events", file: "plugins/observability/events.ts", part: "http", when: keepsState, paths: ["/events"] },
  { name: "handshake", file: "plugins/handshake.ts" },
  { name: "health", file: "plugins/health.ts", part: "http", paths: ["/health"] },
  {
    name: "issuedTokens",
    file: "plugins/auth/issued-tokens.ts",
    part: "http",
    when: hasIssuedTokens,
    flags: RESOURCE_FLAGS,
    paths: ["/.well-known/oauth-protected-resource*"],
  },
  { name: "jwt", file: "plugins/auth/jwt.ts", part: "jwt", flags: JWT_FLAGS, paths: ["/.well-known/oauth-*"] },
  { name: "lapsedSessions", file: "plugins/resources/reconnection.ts", part: "http", when: callsResourceUpdated },
  { name: "legacySse", file: "plugins/legacy-sse.ts", part: "http", when: keepsState, paths: ["/sse", "/messages"] },
  { name: "listedResources", file: "plugins/resources/listed.ts", when: (model) => model.listers.length > 0 },
  {
    name: "login",
    file: "plugins/login/index.ts",
    part: "login",
    flags: LOGIN_FLAGS,
    paths: ["/oauth/*", "/.well-known/oauth-*", "/.well-known/openid-configuration"],
  },
  { name: "metrics", file: "plugins/observability/metrics.ts", part: "http", when: keepsState, paths: ["/metrics"] },
  { name: "middleware", file: "plugins/middleware.ts", when: (model) => model.middleware.length > 0 },
  { name: "noPrompts", file: "plugins/empty-lists.ts", when: (model, options) => !hasPrompts(model, options) },
  { name: "noResources", file: "plugins/empty-lists.ts", when: (model, options) => !hasResources(model, options) },
  { name: "pages", file: "plugins/pages/index.ts", when: hasPages },
  { name: "otel", file: "plugins/otel/index.ts", part: "otel" },
  { name: "prompts", file: "plugins/prompts.ts", when: hasPrompts },
  { name: "rateLimit", file: "plugins/rate-limit.ts" },
  { name: "reconnection", file: "plugins/resources/reconnection.ts", part: "http", when: announcesUpdates },
  { name: "redis", file: "plugins/redis/index.ts", part: "redis", flags: REDIS_FLAGS },
  { name: "redisPages", file: "plugins/redis/pages.ts", part: "redis", when: hasPages },
  {
    name: "redisLoginState",
    file: "plugins/login/state/redis.ts",
    part: "redis",
    when: (_, { parts }) => parts.includes("login"),
  },
  { name: "redisReplays", file: "plugins/redis/replays.ts", part: "redis" },
  { name: "redisTasks", file: "plugins/redis/tasks.ts", part: "redis", when: hasTasks },
  { name: "resources", file: "plugins/resources/index.ts", when: hasResources },
  { name: "resourceSubscriptions", file: "plugins/resources/subscriptions.ts", when: watchesResources },
  { name: "resumption", file: "plugins/resumption/index.ts", part: "http", when: keepsState },
  { name: "schemaValidation", file: "plugins/schemas.ts", when: (model) => model.schemas.length > 0 },
  { name: "routes", file: "plugins/routes.ts", part: "http", when: (model) => model.routes.length > 0 },
  { name: "streamableHttp", file: "plugins/streamable-http/index.ts", part: "http", flags: SESSION_FLAGS },
  { name: "subscriptions", file: "plugins/subscriptions.ts", when: keepsState },
  { name: "tasks", file: "plugins/tasks/index.ts", when: hasTasks },
  { name: "tools", file: "plugins/tools.ts" },
  { name: "toolSearch", file: "plugins/search/index.ts", part: "search", flags: SEARCH_FLAGS },
  { name: "toolsets", file: "plugins/visibility/toolsets.ts", flags: TOOLSET_FLAGS },
  { name: "views", file: "plugins/views.ts", when: hasViews },
  { name: "visible", file: "plugins/visibility/hook.ts", when: (model) => model.visible.length > 0 },
  { name: "websocket", file: "plugins/websocket.ts", part: "ws", paths: ["/ws"] },
  { name: "workers", file: "plugins/workers/index.ts", when: usesWorkers },
];

export function pluginsOf(model: Model, options: BuildOptions): PluginEntry[] {
  return PLUGINS.filter(({ part, when }) => (!part || options.parts.includes(part)) && (!when || when(model, options)));
}

/** The flags of the parts that a build lacks, each with its part. */
export function absentFlags(parts: Part[]): Record<string, Part> {
  return Object.fromEntries(
    PLUGINS.flatMap(({ part, flags = {} }) =>
      part && !parts.includes(part) ? Object.values(flags).map(({ name }) => [name, part]) : [],
    ),
  );
}
