import type { Item, Model, ToolResult } from "../../model.ts";
import type { BuildOptions, Part } from "../../options.ts";
import { hasCompletions } from "./completions.ts";
import type { RuntimeExport } from "./imports.ts";

export function itemsOf({ tools, resources, prompts }: Model): Item[] {
  return [...tools, ...resources, ...prompts];
}

export function usesWorkers(model: Model): boolean {
  return itemsOf(model).some(({ concurrency }) => concurrency !== "io");
}

const TEXT_RESULTS: ToolResult["kind"][] = ["text", "nothing", "dynamic", "object", "wrapped", "stream"];

function sendsOnlyText({ tools, prompts, middleware }: Model): boolean {
  return prompts.length + middleware.length === 0 && tools.every(({ result }) => TEXT_RESULTS.includes(result.kind));
}

/** The parts of the runtime that this server needs, in the order in which they install themselves. */
export function runtimeParts(model: Model, { parts, target, isForDev = false }: BuildOptions): RuntimeExport[] {
  const has = (part: Part): boolean => parts.includes(part);
  const hasTasks = model.tools.some(({ task }) => task);
  const converses =
    hasTasks ||
    usesWorkers(model) ||
    model.tools.some(({ result }) => result.kind === "stream" || result.kind === "bfastStream") ||
    itemsOf(model).some(({ parameters }) => parameters?.some(({ kind }) => kind === "context")) ||
    model.completers.some(({ parameters }) => parameters.includes("context"));
  const candidates: [RuntimeExport, boolean][] = [
    ["resources", isForDev || model.resources.length > 0],
    ["prompts", isForDev || model.prompts.length > 0],
    ["completion", hasCompletions(model)],
    ["richContent", !sendsOnlyText(model)],
    ["conversation", converses],
    // Each of these two wraps what is before it, so middleware runs around a worker's call.
    ["workers", usesWorkers(model)],
    ["middleware", model.middleware.length > 0],
    ["audit", has("audit")],
    ["requirements", converses || itemsOf(model).some(({ requires }) => requires.length > 0)],
    ["tasks", hasTasks],
    ["jwt", has("jwt")],
    ["issuedTokens", has("jwt") || model.authenticate !== undefined],
    ["redis", has("redis")],
    ["redisTasks", has("redis") && hasTasks],
    ["devLink", isForDev],
    ["stdio", has("stdio")],
    ["unix", has("unix")],
    ["websocket", has("ws")],
    ["http", has("http") && target === "node"],
  ];
  return candidates.filter(([, isNeeded]) => isNeeded).map(([name]) => name);
}
