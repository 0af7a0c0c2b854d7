import { SWITCH } from "../../app/flag-values.ts";
import { type Flag, usageError } from "../../app/flags.ts";
import type { OwnValues, Program } from "../../execute/program.ts";
import { builtin } from "../../node/builtin.ts";
import { nearest } from "../../values/index.ts";

type Declared = Pick<Program, "absentFlags" | "commandLine">;

export function readCommandLine(
  args: string[],
  flags: Flag[],
  program: Declared,
): { given: Map<string, string[]>; ownValues?: OwnValues } {
  if (args.length === 0 && program.commandLine === undefined) return { given: new Map() };
  // An unknown flag keeps its value too, so that the error is about the flag.
  const takesValue = (flag: string): boolean =>
    !["h", "help", "version"].includes(flag) && flags.find(({ name }) => name === flag)?.value !== SWITCH;
  const filled = withBareValues(args, flags);
  const own = program.commandLine?.take?.(filled, takesValue);
  return { given: readBuiltInFlags(own?.rest ?? filled, flags, program), ownValues: own?.values };
}

/** Spells out what a flag such as `--http` stands for where it has no value. */
export function withBareValues(args: string[], flags: Flag[]): string[] {
  return args.map((arg, index) => {
    const bare = flags.find(({ name }) => arg === `--${name}`)?.value.bare;
    return bare !== undefined && (args[index + 1] ?? "-").startsWith("-") ? `${arg}=${bare}` : arg;
  });
}

/** The texts given for each flag. A switch with no value has the text "true". */
function readBuiltInFlags(args: string[], flags: Flag[], program: Declared): Map<string, string[]> {
  const { absentFlags: absent, commandLine } = program;
  const given = new Map<string, string[]>();
  const types = new Map<string, { type: "string" | "boolean"; short?: string }>([
    ...flags.map(({ name, value }) => [name, { type: value === SWITCH ? "boolean" : "string" }] as const),
    ["help", { type: "boolean", short: "h" }],
    ["version", { type: "boolean" }],
  ]);
  const { parseArgs } = builtin("node:util");
  for (const token of parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true }).tokens) {
    if (token.kind !== "option") throw usageError(`unexpected argument ${JSON.stringify(args[token.index])}`);
    const { name, rawName, value } = token;
    const type = types.get(name)?.type;
    if (Object.hasOwn(absent, name)) throw usageError(`${rawName} needs a server built with --with ${absent[name]}`);
    if (type === undefined) {
      const own = commandLine?.options.flatMap(({ flag }) => flag ?? []) ?? [];
      const meant = nearest(name, [...own, ...types.keys(), ...Object.keys(absent)]);
      throw usageError(`unknown flag ${rawName}${meant ? `; did you mean --${meant}?` : ""}`);
    }
    if (type === "string" && (value === undefined || value.startsWith("--")))
      throw usageError(`${rawName} needs a value`);
    given.set(name, [...(given.get(name) ?? []), value ?? "true"]);
  }
  return given;
}

export function helpText({ name, version, variables, commandLine }: Program, flags: Flag[]): string {
  const row = (left: string, right: string): string => `  ${left.padEnd(24)} ${right}`;
  const own = commandLine?.options ?? [];
  const usage = ["[flags]", ...own.flatMap((option) => option.usage ?? [])].join(" ");
  return [
    `${name} ${version}, an MCP server\n`,
    ...(own.length > 0
      ? [
          `Usage: ${usage}\n\nArguments (each also as the variable in brackets):`,
          ...own.map((option) => row(...option.row)),
          "",
        ]
      : []),
    "Flags (each also as NBMCP_<FLAG>):",
    ...flags.map((flag) => row(`--${flag.name} ${flag.value.placeholder}`, flag.help)),
    "  --help, --version\n\nEnvironment:",
    row("NBMCP_TOKEN", "a bearer token that HTTP callers must send (optional)"),
    ...variables.map(([variable, help]) => row(variable, help)),
  ].join("\n");
}
