import { brotliCompressSync, constants } from "node:zlib";
import { wellFormedJson } from "../../../runtime/values/well-formed.ts";
import type { Item, JsonObject, Model } from "../../model.ts";
import type { BuildOptions } from "../../options.ts";
import { type Listing, listedItems, serverInfo } from "../listing.ts";
import { call, literal } from "../values/module.ts";
import { commandLineCode, configurationCode, variablesHelp } from "./configuration.ts";
import { Imports } from "./imports.ts";
import { absentFlags, itemsOf, pluginsOf, usesWorkers } from "./plugins.ts";
import { viewsCode } from "./views.ts";
import { type Compilers, lazily, objectCode, render } from "./wiring.ts";

/** From about this length, V8 takes longer to scan a text than Node takes to load zlib and inflate it. */
const SHORTEST_COMPRESSED = 400_000;

/** The module that starts the server: the runtime's `Program`, and its plugins. */
export function entryModule(compilers: Compilers, listed: Listing, options: BuildOptions): string {
  const { model } = compilers;
  const imports = new Imports();
  const lists = Object.entries(listedItems(model)).map(([name, items]) => [
    name,
    listCode(listed[name as keyof Listing], items, options, imports),
  ]);
  const { name: _name, version: _version, ...details } = serverInfo(options);
  const pieces = {
    name: literal(options.name),
    version: literal(options.serverVersion),
    instructions: options.instructions === undefined ? "undefined" : literal(options.instructions),
    details: literal(details),
    absentFlags: literal(absentFlags(options.parts)),
    scopes: literal([...new Set([...itemsOf(model), ...model.routes].flatMap(({ scopes }) => scopes))]),
    lists: Object.fromEntries(lists),
    resources: literal(model.resources.map(({ name, uri, template }) => ({ name, uri, template }))),
    ...viewsCode(model),
    variables: literal(variablesHelp(model)),
    commandLine: commandLineCode(model, options, imports),
    configuration: configurationCode(compilers, imports),
    plugins: pluginsOf(model, options)
      .map(({ name, file }) => imports.add(`nbmcp:runtime/${file}`, name))
      .join(", "),
    start: startCode(model, options, imports),
  };
  return render("entry.js", { ...pieces, imports: imports.list() });
}

function startCode(model: Model, { target, parts }: BuildOptions, imports: Imports): string {
  if (target === "fetch") return `export default ${imports.runtime("createFetchHandler")}(program, plugins);`;
  const tracing = usesWorkers(model) && parts.includes("otel") ? `, ${imports.runtime("workerTracing")}` : "";
  const work = usesWorkers(model) ? `${imports.runtime("workIfWorker")}(program${tracing})` : undefined;
  if (target === "handler") {
    const start = `(options) => ${imports.runtime("startHandler")}(program, plugins, options)`;
    return `export const createHandler = ${start};${work ? `\n${work};` : ""}`;
  }
  return `${work ? `if (!${work}) ` : ""}${imports.runtime("serve")}(program, plugins);`;
}

function listCode(listed: JsonObject[], items: Item[], options: BuildOptions, imports: Imports): string {
  const pinned = items.filter((item) => "isPinned" in item).map(({ name }) => name);
  const ofEach = (key: "scopes" | "toolsets"): string[][] | undefined =>
    items.some((item) => item[key].length > 0) ? items.map((item) => item[key]) : undefined;
  const text = wellFormedJson(listed);
  const rest = {
    scopes: ofEach("scopes"),
    toolsets: ofEach("toolsets"),
    pinned: pinned.length > 0 ? pinned : undefined,
  };
  if (text.length < SHORTEST_COMPRESSED || !options.minify || options.target === "fetch") {
    return objectCode({ text, ...rest });
  }
  // The qualities above 9 take many times as long.
  const compressed = brotliCompressSync(text, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });
  const { toolsets, ...others } = rest;
  const readers = [compressed.toString("base64"), toolsets && literal(toolsets)].map(
    (one) => one && lazily(literal(one)),
  );
  return call(imports.runtime("compressedList"), objectCode(others), ...readers);
}
