import { join } from "node:path";
import type { Installation, Plan } from "../install/entry.ts";
import { HOSTS, type Host, type HostName } from "../install/hosts.ts";
import { hostKeyOf } from "../names.ts";
import { projectFolder } from "../project/packages.ts";
import { BUILD_FLAGS, ENTRY, optionsFrom, repeatedFlag } from "./build-flags.ts";
import { defineCommand } from "./command.ts";
import { Failure, suggestion, UsageError } from "./failure.ts";
import { noteDiagnostics, paint, print, shownPath } from "./terminal.ts";

const HOST_NAMES = Object.keys(HOSTS);
const RELATIVE_PATH = /^(?:--[^=]+=)?\.\.?(?:[\\/]|$)/;

export const installCommand = defineCommand({
  usage: "install <host> [entry]",
  describe: "Build the server, and add it to a host's configuration",
  positionals: { host: { type: "string", describe: HOST_NAMES.join(", ") }, entry: ENTRY },
  flags: {
    project: { type: "boolean", describe: "Edit the project's file, not the user's" },
    env: repeatedFlag("NAME=value, a variable to start the server with; repeatable"),
    "dry-run": { type: "boolean", describe: "Show the change, and write nothing" },
    force: { type: "boolean", describe: "Replace another server of the same name" },
    ...BUILD_FLAGS,
  },
  examples: {
    "install claude-desktop --env UNITS=metric": "With a setting",
    "install vscode --project --dry-run": "See what .vscode/mcp.json would get",
    "install codex -- --read-only": "With the server's own arguments",
  },
  async run(flags, args) {
    const host = findHost(flags.host ?? "");
    const env = Object.fromEntries((flags.env ?? []).map(readVariable));
    if (flags.project && !host.projectFile) throw new UsageError(`${host.title} has no file for a project.`);
    const options = optionsFrom(flags, { target: "node" });
    if (!options.parts.includes("stdio")) throw new Failure("A host starts the server on stdio. Add --with stdio.");
    const path = flags.project ? join(projectFolder(options.entry), host.projectFile as string) : host.userFile();

    const { Builder } = await import("../build.ts");
    const { userSettings } = await import("../pack/settings.ts");
    const { planEntry } = await import("../install/entry.ts");
    const { HostFile, UnusableFile } = await import("../install/host-file.ts");
    const { UnfitArguments } = await import("../install/arguments.ts");
    const built = await new Builder(options).prepare(options);
    noteDiagnostics(built.warnings);
    const { model } = built;
    const settings = userSettings(model);

    const key = hostKeyOf(options.name);
    const installation = {
      key,
      file: options.outfile,
      args: args.map(String),
      env,
      model,
      settings,
      replaces: !!flags.force,
    };
    const planChange = () => {
      try {
        const file = new HostFile(path);
        const plan = planEntry(host, file.data, installation);
        return { file, plan, text: plan.edits.length > 0 ? file.edited(plan.edits) : undefined };
      } catch (error) {
        if (error instanceof UnfitArguments) {
          const which = args.length > 0 ? "these arguments" : `the arguments that it has in ${shownPath(path)}`;
          throw new Failure(`The server would not start with ${which}: ${error.message}`);
        }
        if (!(error instanceof UnusableFile)) throw error;
        throw new Failure(`${shownPath(path)} ${error.message}. It was left as it is.`);
      }
    };
    // The file is read only after the build is written, since a running host writes to it too.
    if (!flags["dry-run"]) await built.write();
    const { file, plan, text } = planChange();
    const [secret] = [
      ...settings.filter(({ name }) => Object.hasOwn(env, name)),
      ...(args.length > 0 ? plan.inArguments : []),
    ].filter(({ isSecret }) => isSecret);
    if (secret && flags.project) {
      throw new Failure(
        `${secret.name} is a secret, and a project's file gets committed. Leave out its value, or --project.`,
      );
    }
    // Any value may be a secret that has no tag, such as a URL with a password. A project's file is meant to be shared.
    const hasValues = args.length > 0 || Object.keys(env).length > 0;
    const makesPrivate = text !== undefined && hasValues && !flags.project && file.isShared;
    if (text !== undefined && !flags["dry-run"]) await file.write(text, makesPrivate);

    const verb = text === undefined ? "Nothing to change for" : flags["dry-run"] ? "Would set up" : "Set up";
    print(`${paint("green", verb)} ${paint("bold", key)} in ${shownPath(path)}`);
    for (const line of [...describeEdits(plan, installation), ...doubts(host, installation), ...advice(host, plan)])
      print(line);
    if (flags["dry-run"]) return;
    if (makesPrivate) print("The file may now hold a secret, so other users can no longer read it.");
    print(host.next);
  },
});

function findHost(name: string): Host {
  if (Object.hasOwn(HOSTS, name)) return HOSTS[name as HostName];
  throw new UsageError(
    `There is no host "${name}". The hosts are ${HOST_NAMES.join(", ")}.${suggestion(name, HOST_NAMES)}`,
  );
}

/** The error does not quote the text, which may be a secret that lacks its name. */
function readVariable(text: string): [name: string, value: string] {
  const [, name, value = ""] = /^([^=\s]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new UsageError("--env takes NAME=value.");
  return [name, value];
}

/** A variable that the server does not declare may be a secret too, or a secret's misspelt name. */
function describeEdits({ edits, inArguments }: Plan, { file, env, settings }: Installation): string[] {
  const isHidden = (key: string): boolean =>
    Object.hasOwn(env, key) && (settings.find(({ name }) => name === key)?.isSecret ?? true);
  const hidesArguments = inArguments.some(({ isSecret }) => isSecret);
  const hiddenArgument = (arg: string): string => (arg.startsWith("--") ? arg.replace(/=.*/s, "=***") : "***");
  const shown = (key: string, value: unknown): unknown => {
    if (key !== "args" || !Array.isArray(value)) return typeof value === "string" && isHidden(key) ? "***" : value;
    return value.map((arg, index) => (hidesArguments && index > value.indexOf(file) ? hiddenArgument(`${arg}`) : arg));
  };
  return edits.map(({ path, value }) => {
    const json = JSON.stringify(value, (key, member) => shown(key || String(path.at(-1)), member), 2);
    return `${path.join(".")} = ${json}`.replace(/^/gm, "  ");
  });
}

/** What was probably not meant. It is written as it was typed, since only the server knows what a value is for. */
function doubts({ title }: Host, { args, env, settings }: Installation): string[] {
  const names = settings.map(({ name }) => name);
  const misspelt = Object.keys(env)
    .filter((name) => !names.includes(name) && suggestion(name, names))
    .map((name) => `The server has no setting ${name}.${suggestion(name, names)}`);
  const hasRelativePath = [...args, ...Object.values(env)].some((text) => RELATIVE_PATH.test(text));
  const relative = `${title} may start the server in another folder. Give an absolute path in place of a relative one.`;
  return [...misspelt, ...(hasRelativePath ? [relative] : [])].map((line) => paint("yellow", line));
}

function advice({ title, references }: Host, { unset }: Plan): string[] {
  const names = unset.map(({ name }) => name).join(", ");
  if (names === "") return [];
  if (references === "inputs") return [`${title} will ask for ${names}.`];
  if (references)
    return [`Set ${names} in the environment that ${title} starts in, or run this again with --env NAME=value.`];
  return [paint("yellow", `The server will not start without ${names}. Run this again with --env NAME=value.`)];
}
