/** Where the runtime exports what the wiring uses. */
const RUNTIME_EXPORTS = {
  "adapters/fetch/index.ts": ["createFetchHandler"],
  "adapters/handler/index.ts": ["startHandler"],
  "adapters/process/index.ts": ["serve"],
  "adapters/process/own-command-line.ts": ["ownCommandLine"],
  "adapters/worker/index.ts": ["workIfWorker"],
  "bfast/present.ts": ["presentBfastTool", "presentBfastResource", "serializeBfastChunk", "presentBfastChunks"],
  "execute/added-arguments.ts": [
    "acceptingCursor",
    "acceptingFields",
    "onOwnArguments",
    "selectingFields",
    "unlessContinued",
    "without",
  ],
  "execute/completion.ts": ["presentCompletion", "startingWith", "acceptAsIs"],
  "execute/configuration.ts": ["readVariables"],
  "execute/context.ts": ["createContext"],
  "execute/generating.ts": ["generating", "collectJson"],
  "execute/http-request.ts": ["toHttpRequest"],
  "execute/merged-functions.ts": ["MergedFunctions"],
  "execute/prompt.ts": ["presentPrompt", "fillTemplate"],
  "execute/resource.ts": [
    "orNotFound",
    "textResource",
    "bytesResource",
    "jsonResource",
    "dynamicResource",
    "contentsResource",
  ],
  "execute/returning.ts": ["returning"],
  "execute/secrets.ts": ["keepSecret"],
  "execute/schemas.ts": ["onceParsed", "parsedInput", "parsingArguments", "parsingConfiguration", "parsingForm"],
  "plugins/otel/sdk.ts": ["workerTracing"],
  "node/compressed-list.ts": ["compressedList"],
  "plugins/streamable-http/mirrored-arguments.ts": ["mirroring"],
  "values/path.ts": ["own"],
  "values/schemas/parse.ts": ["parser"],
  "values/schemas/patterns.ts": ["withLinearPatterns"],
  "values/schemas/standard.ts": [
    "standardValidator",
    "effect3Validator",
    "effect4Validator",
    "keepingInput",
    "lazyValidator",
  ],
  "values/schemas/typebox.ts": ["typebox0Validator", "typebox1Validator"],
  "values/schemas/zod.ts": ["zodValidator"],
} as const;

export type RuntimeExport = (typeof RUNTIME_EXPORTS)[keyof typeof RUNTIME_EXPORTS][number];

/** The imports of one generated module. Each method that imports one thing returns its local name. */
export class Imports {
  private readonly modules = new Map<string, Set<string>>();

  runtime(name: RuntimeExport): string {
    const [file] = Object.entries<readonly string[]>(RUNTIME_EXPORTS).find(([, names]) => names.includes(name)) ?? [];
    return this.add(`nbmcp:runtime/${file}`, name);
  }

  add(from: string, name: string): string {
    this.modules.set(from, (this.modules.get(from) ?? new Set<string>()).add(name));
    return name;
  }

  list(): string[] {
    return [...this.modules].map(([from, names]) => `import { ${[...names].join(", ")} } from "${from}";`);
  }
}
