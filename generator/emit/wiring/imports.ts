import { literal } from "../values/module.ts";

/** Where the runtime exports what the wiring uses. */
const RUNTIME_EXPORTS = {
  "audit/part.ts": ["audit"],
  "auth/jwt.ts": ["jwt"],
  "bfast/present.ts": ["presentBfastTool", "presentBfastResource", "serializeBfastChunk", "presentBfastChunks"],
  "execute/completion.ts": ["presentCompletion", "startingWith", "acceptAsIs"],
  "execute/context.ts": ["createContext"],
  "execute/generating.ts": ["generating", "collectJson"],
  "execute/prompt.ts": ["presentPrompt", "fillTemplate"],
  "execute/resource.ts": ["orNotFound", "textResource", "bytesResource", "jsonResource", "dynamicResource"],
  "execute/returning.ts": ["returning"],
  "fetch/handler.ts": ["createFetchHandler"],
  "host/http.ts": ["http"],
  "host/serve.ts": ["serve"],
  "protocol/conversation.ts": ["conversation"],
  "protocol/methods/completion.ts": ["completion"],
  "protocol/methods/prompts.ts": ["prompts"],
  "protocol/methods/resources.ts": ["resources"],
  "protocol/middleware.ts": ["middleware"],
  "redis/part.ts": ["redis"],
  "redis/tasks.ts": ["redisTasks"],
  "tasks/part.ts": ["tasks"],
  "transports/http/mirrored-arguments.ts": ["mirroring"],
  "transports/stdio.ts": ["stdio"],
  "transports/unix.ts": ["unix"],
  "transports/websocket.ts": ["websocket"],
  "values/path.ts": ["own"],
  "workers/part.ts": ["workers"],
  "workers/start.ts": ["serveOrWork"],
} as const;

export type RuntimeExport = (typeof RUNTIME_EXPORTS)[keyof typeof RUNTIME_EXPORTS][number];

/** The imports of one generated module. Each method returns the expression for what it imports. */
export class Imports {
  private readonly statements = new Set<string>();

  runtime(name: RuntimeExport): string {
    const [file] = Object.entries<readonly string[]>(RUNTIME_EXPORTS).find(([, names]) => names.includes(name)) ?? [];
    this.statements.add(`import { ${name} } from "nbmcp:runtime/${file}";`);
    return name;
  }

  /** An export of values.js or bfast.js. */
  compiled(module: "values" | "bfast", name: string): string {
    this.statements.add(`import * as ${module} from "nbmcp:generated/${module}.js";`);
    return `${module}.${name}`;
  }

  user(exportName: string): string {
    // The prefix keeps the author's name readable, and apart from ours and from reserved words.
    const local = `user_${exportName.replace(/\W/g, (character) => `$${character.charCodeAt(0)}$`)}`;
    this.statements.add(`import { ${literal(exportName)} as ${local} } from "nbmcp:user";`);
    return local;
  }

  list(): string[] {
    return [...this.statements];
  }
}
