// What clients may rely on, as plain JSON.

import { listing } from "../emit/listing.ts";
import { advertisedOutput, exactSchema } from "../emit/schema/index.ts";
import type { Item, JsonObject, Model, Resource, ResourceResult, Tool, ToolResult, Types } from "../model.ts";
import type { BuildOptions } from "../options.ts";

export const LOCK_FORMAT = 1;

export interface Entry {
  /** A resource's name; it is filed by its URI. */
  name?: string;
  title?: string;
  description?: string;
  annotations?: Tool["hints"];
  mimeType?: string;
  scopes?: string[];
  requires?: string[];
  /** As the tag has it: "optional", or "required deferred". */
  task?: string;
  input: JsonObject;
  returns?: Form;
  output?: JsonObject;
}

type Form = "nothing" | "text" | "bytes" | "content" | "json" | "bfast" | "bfast stream" | "anything";

export interface Contract {
  format: number;
  name: string;
  instructions?: string;
  tools: Record<string, Entry>;
  resources: Record<string, Entry>;
  prompts: Record<string, Entry>;
}

const FORMS: Record<(ToolResult | ResourceResult)["kind"], Form> = {
  nothing: "nothing",
  text: "text",
  bytes: "bytes",
  content: "content",
  object: "json",
  wrapped: "json",
  stream: "json",
  json: "json",
  bfast: "bfast",
  bfastStream: "bfast stream",
  dynamic: "anything",
  toolResult: "anything",
};

export function contractOf(model: Model, options: BuildOptions): Contract {
  const { tools, resources, prompts, types } = model;
  // The type that clients see, whether it is written or follows from the result.
  const listed = listing({ ...model, tools: [], prompts: [] }, options);
  const mimeTypes = new Map(
    [...listed.resources, ...listed.resourceTemplates].map(({ name, mimeType }) => [
      name,
      mimeType as string | undefined,
    ]),
  );
  return {
    format: LOCK_FORMAT,
    name: options.name,
    instructions: options.instructions,
    tools: Object.fromEntries(tools.map((tool) => [tool.name, toolEntry(tool, types)])),
    resources: Object.fromEntries(
      resources.map((resource) => [resource.uri, resourceEntry(resource, mimeTypes.get(resource.name), types)]),
    ),
    prompts: Object.fromEntries(prompts.map((prompt) => [prompt.name, entry(prompt, types)])),
  };
}

function entry({ title, description, scopes, requires, input }: Item, types: Types): Entry {
  const listed = (names: string[]): string[] | undefined => (names.length > 0 ? names.toSorted() : undefined);
  return {
    title,
    description,
    scopes: listed(scopes),
    requires: listed(requires),
    input: exactSchema(input, types, "input"),
  };
}

function toolEntry(tool: Tool, types: Types): Entry {
  const { hints, task, defersTask, result } = tool;
  const binary = result.kind === "bfast" ? result.shape : result.kind === "bfastStream" ? result.chunk : undefined;
  return {
    ...entry(tool, types),
    annotations: Object.values(hints).some((hint) => hint !== undefined) ? hints : undefined,
    task: defersTask ? `${task} deferred` : task,
    returns: FORMS[result.kind],
    output: binary ? exactSchema(binary, types, "output") : advertisedOutput(result, types, "exact"),
  };
}

function resourceEntry(resource: Resource, mimeType: string | undefined, types: Types): Entry {
  const { name, result } = resource;
  const output = "shape" in result ? exactSchema(result.shape, types, "output") : undefined;
  return { ...entry(resource, types), name, mimeType, returns: FORMS[result.kind], output };
}
