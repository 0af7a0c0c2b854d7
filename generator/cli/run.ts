import yargs, { type Argv } from "yargs";
import { asBuildError } from "../diagnostics/unexpected.ts";
import { ownVersion } from "../project/own-package.ts";
import { auditCommand } from "./audit.ts";
import { buildCommand } from "./build.ts";
import { callCommand } from "./call.ts";
import { checkCommand } from "./check.ts";
import { clientCommand } from "./client.ts";
import { devCommand } from "./dev.ts";
import { Failure, pairHint, suggestion, UsageError } from "./failure.ts";
import { initCommand } from "./init.ts";
import { installCommand } from "./install.ts";
import { listCommand } from "./list.ts";
import { lockCommand } from "./lock.ts";
import { openapiCommand } from "./openapi.ts";
import { packCommand } from "./pack.ts";
import { note, noteDiagnostics, paint } from "./terminal.ts";

const COMMANDS = [
  initCommand,
  buildCommand,
  devCommand,
  callCommand,
  listCommand,
  checkCommand,
  lockCommand,
  packCommand,
  installCommand,
  openapiCommand,
  clientCommand,
  auditCommand,
];

const names = COMMANDS.map(({ command }) => String(command).replace(/ .*/, ""));

/** What yargs has, and does not declare. */
interface Internals {
  getOptions(): { key: object };
  getInternalMethods(): { getUsageInstance(): { cacheHelpMessage(): void } };
}

function passesArguments([command = ""]: string[]): boolean {
  return ["dev", "call", "install"].includes(command);
}

/** Words yargs' complaint, naming what was probably meant. */
function explain(message: string, parser: Argv, words: string[]): string {
  const greedy = words.findLast((word) => word === "--include" || word === "--exclude");
  if (message.startsWith("Not enough non-option arguments")) {
    const form = words.flatMap((word) => COMMANDS[names.indexOf(word)]?.command ?? [])[0];
    if (!greedy) return `Something is missing. Write: nbmcp ${form}`;
    return `${greedy} takes every word after it as a glob, so name the document first: nbmcp openapi api.yaml ${greedy} pets`;
  }
  const unknown = /^Unknown arguments?: ([^,]+)/.exec(message)?.[1];
  if (unknown === undefined) return message;
  const flag = words.map((word) => word.replace(/=.*/s, "")).find((word) => word.replace(/^--?(no-)?/, "") === unknown);
  if (!flag?.startsWith("-")) return `"${unknown}" is one word too many.`;
  const { key } = (parser as Argv & Internals).getOptions();
  const meant = suggestion(unknown, Object.keys(key), flag.startsWith("--no-") ? "--no-" : "--");
  const ownHint = !meant && passesArguments(words) ? " A flag of your own goes after --." : "";
  return `There is no flag ${flag}.${meant}${words[0] === "call" ? ` ${pairHint(unknown)}` : ""}${ownHint}`;
}

async function dispatch(words: string[]): Promise<void> {
  const [first] = words;
  if (first !== undefined && !first.startsWith("-") && ![...names, "help"].includes(first)) {
    const hint = /\.[cm]?tsx?$/.test(first) ? ` Did you mean nbmcp build ${first}?` : suggestion(first, names);
    throw new UsageError(`There is no command "${first}".${hint}`);
  }
  const parser: Argv = yargs(first === "help" ? [...words.slice(1), "--help"] : words);
  parser
    .scriptName("nbmcp")
    .usage("Compiles plain TypeScript functions into an MCP server.\n\nUsage: nbmcp <command> [options]")
    .command(COMMANDS)
    .example("nbmcp init weather", "Start a project")
    .example("nbmcp call tools.ts greet name=Ada", "Try a tool")
    .example("nbmcp build tools.ts", "Write dist/server.js")
    .version(ownVersion)
    .alias({ help: "h", version: "v" })
    .parserConfiguration({
      "camel-case-expansion": false,
      "dot-notation": false,
      "parse-positional-numbers": false,
      "populate--": true,
    })
    .locale("en")
    .wrap(Math.min(process.stdout.columns || 120, 120))
    .demandCommand(1, `Name a command: ${names.join(", ")}.`)
    .strict()
    .exitProcess(false)
    .fail((message, error) => {
      throw message ? new UsageError(explain(message, parser, words)) : error;
    });
  // yargs would lay out each command's help as it runs it, in case of a failure. That takes a fifth of a quick `call`.
  (parser as Argv & Internals).getInternalMethods().getUsageInstance().cacheHelpMessage = () => {};
  if (first !== undefined) return void (await parser.parseAsync());
  note(await parser.getHelp());
  process.exitCode = 2;
}

/** Runs one command, says what went wrong, and sets the exit code. */
export async function runCommandLine(given: string[]): Promise<void> {
  // After some commands `--` begins the server's own arguments. Elsewhere it is a habit from `npm run`, and yargs would
  // quietly drop all that follows it.
  const words = passesArguments(given) ? given : given.filter((word) => word !== "--");
  try {
    await dispatch(words);
  } catch (error) {
    if (error instanceof UsageError || error instanceof Failure) {
      note(`${paint("red", "error:", process.stderr)} ${error.message}`);
    } else noteDiagnostics(asBuildError(error).diagnostics);
    if (error instanceof UsageError) note(`See nbmcp ${names.includes(words[0] ?? "") ? `${words[0]} ` : ""}--help.`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
