import { constants } from "node:os";
import { dirname } from "node:path";
import type { ToolResult } from "../../runtime/api/content.ts";
import { ProtocolError } from "../../runtime/api/errors.ts";
import { type Fields, ServerConnection, ServerEnded } from "../../runtime/client/connection.ts";
import { followRequest } from "../../runtime/client/request.ts";
import { makeScratch } from "../../runtime/client/scratch.ts";
import { CAPABILITIES } from "../../runtime/execute/capabilities.ts";
import { isObject } from "../../runtime/values/path.ts";
import type { PreparedBuild } from "../build.ts";
import { prepareWrite } from "../bundle/write.ts";
import { reuseOrMake } from "../cache/reuse.ts";
import { argumentsOf } from "../emit/listing.ts";
import { servedInput } from "../emit/schema/tool.ts";
import type { JsonObject, Model } from "../model.ts";
import type { BuildOptions } from "../options.ts";
import { BUILD_FLAGS, optionsFrom, valueFlag } from "./build-flags.ts";
import { noteLog, noteProgress, resultLines } from "./call/output.ts";
import { parseJson, readPairs } from "./call/pairs.ts";
import { Interviewer } from "./call/questions.ts";
import { defineCommand } from "./command.ts";
import { Failure, pairHint, suggestion, UsageError } from "./failure.ts";
import { note, noteWarnings, print, printJson } from "./terminal.ts";

export const callCommand = defineCommand({
  usage: "call [entry] [tool] [pairs..]",
  describe: "Build, call one tool and print its result",
  positionals: {
    entry: { type: "string", describe: "The tools module; may be left out", defaultDescription: "tools.ts" },
    tool: { type: "string", describe: "The tool's name" },
    pairs: { type: "string", array: true, describe: "Arguments as key=value, read by their declared types" },
  },
  flags: {
    args: valueFlag("The arguments as a JSON object; pairs go over it"),
    json: { type: "boolean", describe: "Print the MCP result as JSON" },
    "all-pages": { type: "boolean", describe: "Print every page of a @paged result, not only the first" },
    ...BUILD_FLAGS,
  },
  examples: {
    "call tools.ts greet name=Ada": "One argument",
    "call tools.ts ship to.zip=01234 tags=a tags=b": "A nested key, and a list",
    "call tools.ts ship --args '{\"tags\":[]}' --json": "JSON in and out",
    "call tools.ts search query=mcp -- --api-url http://localhost:3000": "With the server's own flags",
  },
  async run(flags, serverArgs) {
    const words = [flags.entry, flags.tool, ...(flags.pairs ?? [])].filter((word) => word !== undefined);
    // No tool's name has a dot or a slash.
    const entry = /^[^=]*[./\\][^=]*$/.test(words[0] ?? "") ? words.shift() : undefined;
    const [name, ...pairs] = words;
    const start = parseJson(flags.args ?? "{}");
    if (!isObject(start)) throw new UsageError("--args takes a JSON object.");

    const options = optionsFrom({ ...flags, entry }, { target: "node", parts: ["stdio"] });
    await inScratch(options.entry, async (outfile) => {
      const { model, warnings, output } = await buildInPlace(options, outfile);
      await prepareWrite(output.code, output.map, output.sideFiles, output.folders, outfile)();
      noteWarnings(warnings);
      const tool = model.tools.find((one) => one.name === name);
      if (!tool) throw noSuchTool(name, model);
      const args = readPairs(pairs, servedInput(tool), model.types, start);
      // `--name Ada` is a habit from other programs, and would quietly name the server.
      const mistaken = argumentsOf(tool)
        .map((argument) => argument.name)
        .find((key) => Object.hasOwn(BUILD_FLAGS, key) && Object.hasOwn(flags, key) && !Object.hasOwn(args, key));
      if (mistaken) throw new UsageError(`--${mistaken} is a flag of the build. ${pairHint(mistaken)}`);
      for await (const result of callTool(outfile, serverArgs, tool.name, args)) {
        if (result.isError) process.exitCode = 1;
        if (flags.json) printJson(result);
        else for (const line of resultLines(result)) (result.isError ? note : print)(line);
        if (flags["all-pages"] || !nextArguments(result)) continue;
        note("This is the first page, and its cursor ends with this command. --all-pages prints every page.");
        break;
      }
    });
  },
});

function buildInPlace(
  given: BuildOptions,
  outfile: string,
): Promise<Pick<PreparedBuild, "model" | "warnings" | "output">> {
  return reuseOrMake({ command: "call", options: given, scratch: dirname(outfile) }, async () => {
    const { Builder, warningsOf } = await import("../build.ts");
    const options = { ...given, outfile, runsInPlace: true };
    const built = await new Builder(options).prepare(options);
    return {
      result: { model: built.model, warnings: warningsOf(built, options), output: built.output },
      ...built.basis,
    };
  });
}

async function inScratch<T>(entry: string, use: (outfile: string) => Promise<T>): Promise<T> {
  // Exiting, unlike dying of the signal, removes the folder.
  const exit = (signal: NodeJS.Signals): never => process.exit(128 + constants.signals[signal]);
  process.on("SIGINT", exit).on("SIGTERM", exit);
  const { outfile, remove } = makeScratch(entry);
  try {
    return await use(outfile);
  } finally {
    remove();
    process.off("SIGINT", exit).off("SIGTERM", exit);
  }
}

function noSuchTool(name: string | undefined, { tools }: Model): UsageError {
  const names = tools.map((tool) => tool.name);
  const all = names.length > 0 ? ` The tools are ${names.join(", ")}.` : " The module has no tools.";
  return new UsageError(
    name === undefined ? `Name a tool.${all}` : `There is no tool "${name}".${suggestion(name, names) || all}`,
  );
}

function nextArguments(result: ToolResult): JsonObject | undefined {
  return (result._meta?.["nbmcp/page"] as { next: JsonObject } | undefined)?.next;
}

/** Gives the result, and then its later pages. */
async function* callTool(
  server: string,
  serverArgs: string[],
  name: string,
  first: JsonObject,
): AsyncGenerator<ToolResult> {
  const connection = new ServerConnection(server, { args: serverArgs, onStderr: (text) => process.stderr.write(text) });
  const interviewer = new Interviewer();
  try {
    for (let args: JsonObject | undefined = first; args; ) {
      const result = await followRequest(
        connection,
        "tools/call",
        { name, arguments: args },
        {
          capabilities: CAPABILITIES,
          answer: (question) => interviewer.answer(question),
          onProgress: noteProgress,
          onLog: noteLog,
        },
      );
      yield result as Fields & ToolResult;
      args = nextArguments(result as Fields & ToolResult);
    }
  } catch (error) {
    if (error instanceof ProtocolError) throw new Failure(`${error.message} (JSON-RPC error ${error.code})`);
    throw error instanceof ServerEnded ? new Failure(error.message) : error;
  } finally {
    interviewer.close();
    await connection.close();
  }
}
