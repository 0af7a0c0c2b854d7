import { reuseOrMake } from "../cache/reuse.ts";
import { BYTES_PER_TOKEN, searchListing, tokensOf } from "../contract/tokens.ts";
import { listing, serverInfo } from "../emit/listing.ts";
import type { Item, Model } from "../model.ts";
import { BUILD_FLAGS, ENTRY, JSON_FLAG, optionsFrom } from "./build-flags.ts";
import { defineCommand } from "./command.ts";
import { argumentsText, resultText } from "./signature.ts";
import { counted, paint, print, printJson, shownPath } from "./terminal.ts";

export const listCommand = defineCommand({
  usage: "list [entry]",
  describe: "Show what the server offers, and its size in a model's context",
  positionals: { entry: ENTRY },
  flags: { json: JSON_FLAG, ...BUILD_FLAGS },
  examples: { list: "Signatures and sizes", "list --json": "The lists as a client gets them" },
  async run(flags) {
    const options = optionsFrom(flags);
    const { model } = await reuseOrMake({ command: "list", options }, async () => {
      const [{ Analyzer }, { buildViews }] = await Promise.all([
        import("../analyze/index.ts"),
        import("../views/index.ts"),
      ]);
      const { model, evaluatorRuns } = new Analyzer(options).analyze();
      return { result: { model: (await buildViews(model, options)).model }, evaluatorRuns };
    });
    const lists = listing(model, options);
    const { total, instructions, tools: tokens } = tokensOf(lists.tools, options.instructions);
    const withToolSearch = options.parts.includes("search")
      ? tokensOf(searchListing(model, lists.tools), options.instructions).total
      : undefined;
    if (flags.json) {
      const estimatedTokens = { total, instructions, tools: Object.fromEntries(tokens), withToolSearch };
      printJson({ serverInfo: serverInfo(options), ...lists, toolsets: toolsetsOf(model), estimatedTokens });
    } else {
      print(
        paint("bold", `${options.name} ${options.serverVersion}`) +
          notes([options.title, options.websiteUrl, options.icons && "icon"]),
      );
      printItems(model, tokens, total);
      printChoices(model, tokens);
      print(`\nAbout ${counted(total, "token")} of a model's context, at ${BYTES_PER_TOKEN} bytes a token.`);
      if (withToolSearch) print(`About ${counted(withToolSearch, "token")} with --tool-search.`);
    }
  },
});

/** The names of each toolset's items. */
function toolsetsOf({ tools, resources, prompts }: Model): Record<string, Record<string, string[]>> {
  const names = new Set([...tools, ...resources, ...prompts].flatMap(({ toolsets }) => toolsets));
  return Object.fromEntries(
    [...names].map((toolset) => {
      const among = (items: Item[]): string[] =>
        items.filter(({ toolsets }) => toolsets.includes(toolset)).map(({ name }) => name);
      return [toolset, { tools: among(tools), resources: among(resources), prompts: among(prompts) }];
    }),
  );
}

function notes(given: (string | false | undefined)[]): string {
  const text = given.filter(Boolean).join(", ");
  return text && `  ${paint("dim", text)}`;
}

/** What whoever starts the server can choose. */
function printChoices(model: Model, tokens: Map<string, number>): void {
  const toolsets = Object.entries(toolsetsOf(model));
  if (toolsets.length > 0) print("\nToolsets");
  for (const [name, items] of toolsets) {
    const count = (items.tools ?? []).reduce((sum, tool) => sum + (tokens.get(tool) ?? 0), 0);
    print(
      `  ${paint("bold", name)}: ${Object.values(items).flat().join(", ")}${notes([`~${counted(count, "token")}`])}`,
    );
  }
  const settings = model.onStart.flatMap((hook) => hook.settings ?? []);
  if (settings.length > 0) print("\nSettings");
  for (const { name, flag, positional, secret } of settings) {
    print(`  ${paint("bold", name)}${notes([flag && `--${flag}`, positional && "positional", secret && "secret"])}`);
  }
  if (model.visible.length > 0) print("\nA @visible hook decides which of these each caller sees.");
}

function printItems(
  { tools, resources, prompts, listers, types }: Model,
  tokens: Map<string, number>,
  total: number,
): void {
  const call = (item: Item): string => `${paint("bold", item.name)}(${argumentsText(item, types)})`;
  printSection("Tools", tools, (tool) => {
    const count = tokens.get(tool.name) ?? 0;
    const share = `~${counted(count, "token")}, ${Math.round((100 * count) / total)}%`;
    const tags = notes([
      tool.paging && `pages of ${tool.paging.size}`,
      tool.fieldsArgument && "fields",
      tool.isPinned && "pinned",
    ]);
    return `${call(tool)}: ${resultText(tool.result, types)}  ${paint("dim", tool.isViewOnly ? "for views only" : share)}${tags}`;
  });
  const viewed = tools.flatMap(({ name, view }) => (view ? { name, ...view } : []));
  if (viewed.length > 0) print("\nViews");
  for (const { name, file, resource, connect, loads } of viewed) {
    const size = `${(Buffer.byteLength(resource?.html.join("") ?? "") / 1000).toFixed(1)} kB`;
    const policy = [
      ...connect.map((origin) => `connects to ${origin}`),
      ...loads.map((origin) => `loads from ${origin}`),
    ];
    print(`  ${paint("bold", name)}: ${shownPath(file)}${notes([size, ...policy])}`);
  }
  printSection("Resources", resources, ({ uri, name, cacheMs }) => {
    const isListed = listers.some(({ resource }) => resource === name);
    return (
      paint("bold", uri) + notes([name, isListed && "listed", cacheMs !== undefined && `cached for ${cacheMs / 1000}s`])
    );
  });
  printSection("Prompts", prompts, call);
}

function printSection<T extends Item>(heading: string, items: T[], headline: (item: T) => string): void {
  if (items.length > 0) print(`\n${heading}`);
  for (const item of items) {
    print(
      `  ${headline(item)}${notes([item.icons && "icon", item.meta && `_meta ${Object.keys(item.meta).join(" ")}`])}`,
    );
    if (item.description) print(`    ${item.description.replace(/\n\s*\n.*/s, " …").replace(/\s+/g, " ")}`);
  }
}
