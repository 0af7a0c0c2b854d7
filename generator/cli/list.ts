import type { Item, Model } from "../model.ts";
import { BUILD_FLAGS, ENTRY, JSON_FLAG, optionsFrom } from "./build-flags.ts";
import { defineCommand } from "./command.ts";
import { argumentsText, resultText } from "./signature.ts";
import { counted, paint, print, printJson } from "./terminal.ts";

/** The usual rule of thumb. Each model's own tokenizer differs from it. */
const BYTES_PER_TOKEN = 4;

export const listCommand = defineCommand({
  usage: "list [entry]",
  describe: "Show what the server offers, and its size in a model's context",
  positionals: { entry: ENTRY },
  flags: { json: JSON_FLAG, ...BUILD_FLAGS },
  examples: { list: "Signatures and sizes", "list --json": "The lists as a client gets them" },
  async run(flags) {
    const options = optionsFrom(flags);
    const [{ Analyzer }, { listing }] = await Promise.all([
      import("../analyze/index.ts"),
      import("../emit/listing.ts"),
    ]);
    const { model } = new Analyzer(options).analyze();
    const lists = listing(model, options);
    // Hosts show a model these three, and keep the rest to themselves.
    const tokens = new Map(
      lists.tools.map(({ name, description, inputSchema }) => [
        name as string,
        estimateTokens(JSON.stringify({ name, description, inputSchema })),
      ]),
    );
    const instructions = estimateTokens(options.instructions ?? "");
    const total = [...tokens.values()].reduce((sum, count) => sum + count, instructions);
    if (flags.json) {
      printJson({ ...lists, estimatedTokens: { total, instructions, tools: Object.fromEntries(tokens) } });
    } else {
      print(paint("bold", `${options.name} ${options.serverVersion}`));
      printItems(model, tokens, total);
      print(`\nAbout ${counted(total, "token")} of a model's context, at ${BYTES_PER_TOKEN} bytes a token.`);
    }
  },
});

function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

function printItems({ tools, resources, prompts, types }: Model, tokens: Map<string, number>, total: number): void {
  const call = (item: Item): string => `${paint("bold", item.name)}(${argumentsText(item, types)})`;
  printSection("Tools", tools, (tool) => {
    const count = tokens.get(tool.name) ?? 0;
    const share = `~${counted(count, "token")}, ${Math.round((100 * count) / total)}%`;
    return `${call(tool)}: ${resultText(tool.result, types)}  ${paint("dim", share)}`;
  });
  printSection("Resources", resources, ({ uri, name }) => `${paint("bold", uri)}  ${paint("dim", name)}`);
  printSection("Prompts", prompts, call);
}

function printSection<T extends Item>(heading: string, items: T[], headline: (item: T) => string): void {
  if (items.length > 0) print(`\n${heading}`);
  for (const item of items) {
    print(`  ${headline(item)}`);
    if (item.description) print(`    ${item.description.replace(/\n\s*\n.*/s, " …").replace(/\s+/g, " ")}`);
  }
}
