// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how hosts' files name a variable
import { chmodSync, existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { expect, test, vi } from "vitest";
import { newProject } from "../cli/project.ts";
import { connectStdio } from "../support/transports.ts";
import { MODERN } from "../support/wire-client.ts";
import { SECRET, sampleProject } from "./sample.ts";

const project = sampleProject();
const server = project.path("dist/server.js");
const start = { command: process.execPath, args: [server] };
const APP = process.platform === "darwin" ? "Library/Application Support" : ".config";

/** A home folder, and `install` with nothing that leads out of it. */
function newHome(files = {}) {
  const home = newProject(files);
  const elsewhere = ["XDG_CONFIG_HOME", "APPDATA", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "GEMINI_CLI_HOME"];
  const env = {
    HOME: home.folder,
    USERPROFILE: home.folder,
    ...Object.fromEntries(elsewhere.map((name) => [name, ""])),
  };
  const installFrom = (source, ...args) => {
    // In a worker thread, the variable would not reach the system's look-up.
    vi.stubEnv("HOME", home.folder);
    expect(homedir()).toBe(home.folder);
    return source.command(["install", ...args], { env });
  };
  return Object.assign(home, { installFrom, install: (...args) => installFrom(project, ...args) });
}

test.each([
  ["claude-code", ".claude.json", { type: "stdio", ...start, env: { API_KEY: "${API_KEY}" } }],
  ["cursor", ".cursor/mcp.json", { ...start, env: { API_KEY: "${env:API_KEY}" } }],
  ["gemini", ".gemini/settings.json", { ...start, env: { API_KEY: "${API_KEY}" } }],
])("%s gets a private file that refers to the required setting", async (host, file, notes) => {
  const home = newHome();
  expect((await home.install(host)).stdout).toContain("Set API_KEY in the environment");
  expect(JSON.parse(home.read(file))).toEqual({ mcpServers: { notes } });
  expect(statSync(home.path(file)).mode & 0o777).toBe(0o600);
});

test("Claude Desktop's entry starts the server, and a second run keeps what the user has set", async () => {
  const file = `${APP}/Claude/claude_desktop_config.json`;
  const home = newHome({ [file]: "" });
  const first = await home.install("claude-desktop", "--env", `API_KEY=${SECRET}`, "--", "007", "--read-only=false");
  expect(first.stdout).not.toContain(SECRET);
  await home.install("claude-desktop", "--env", "PAGE_SIZE=5");
  const { command, args, env } = JSON.parse(home.read(file)).mcpServers.notes;
  const client = await connectStdio(args[0], { node: command, args: args.slice(1), env }).greet(MODERN);
  expect(JSON.parse(await client.text("show"))).toMatchObject({ API_KEY: SECRET, PAGE_SIZE: 5, folders: ["007"] });
});

test("comments, other entries, a BOM, CRLF, tabs, a link and the mode all survive", async () => {
  const lines = [
    "\uFEFF// mine",
    "{",
    '\t"inputs": [',
    "\t\t// asked once",
    '\t\t{ "id": "other" },',
    "\t],",
    '\t"servers": {',
    "\t\t/* work */",
    '\t\t"other": {',
    '\t\t\t"timeout": 1.0, // seconds',
    "\t\t},",
    "\t},",
    "}",
    "",
  ];
  const file = `${APP}/Code/User/mcp.json`;
  const home = newHome({ "dotfiles/mcp.json": lines.join("\r\n") });
  home.link(file, home.path("dotfiles/mcp.json"));
  chmodSync(home.path(file), 0o640);
  await home.install("vscode");
  const text = home.read(file);
  const written = text.split("\r\n");
  expect(written).toEqual(expect.arrayContaining(lines.filter((line) => !line.includes('"id"'))));
  expect(written).toEqual(
    expect.arrayContaining([
      '\t\t\t\t"API_KEY": "${input:notes-API_KEY}"',
      '\t\t\t"id": "notes-API_KEY",',
      '\t\t\t"password": true',
    ]),
  );
  expect(lstatSync(home.path(file)).isSymbolicLink()).toBe(true);
  expect(statSync(home.path(file)).mode & 0o777).toBe(0o640);
  expect((await home.install("vscode")).stdout).toContain("Nothing to change");
  expect(home.read(file)).toBe(text);
});

test.each([
  ["a secret", ["--env", `API_KEY=${SECRET}`]],
  ["an argument", ["--", `https://ada:${SECRET}@example.com/notes`]],
])("a file that others can read becomes private when it gets %s", async (_, values) => {
  const home = newHome({ ".cursor/mcp.json": "{}" });
  const file = home.path(".cursor/mcp.json");
  chmodSync(file, 0o664);
  expect((await home.install("cursor", ...values)).stdout).toContain("other users can no longer read it");
  expect(readFileSync(file, "utf8")).toContain(SECRET);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test("Codex gets a table at the end of its file, which a later run edits in place", async () => {
  const before =
    '# mine\nmodel = "o3" # why\nbig = 9007199254740993\nday = 2026-01-01\n\n[mcp_servers.other]\ncommand = "x"\n';
  const file = ".codex/config.toml";
  const home = newHome({ [file]: before });
  await home.install("codex", "--env", "UNITS=metric");
  const table = [
    "[mcp_servers.notes]",
    `command = "${process.execPath}"`,
    `args = ["${server}"]`,
    'env_vars = ["API_KEY", "PAGE_SIZE", "VERBOSE", "REGIONS", "folders"]',
    'env = {UNITS = "metric"}',
  ];
  expect(home.read(file)).toBe(`${before}\n${table.join("\n")}\n`);
  const edited = `${home.read(file)}tool_timeout_sec = 600 # slow\n`;
  await home.write({ [file]: edited }).install("codex", "--env", "UNITS=imperial");
  expect(home.read(file)).toBe(edited.replace('"metric"', '"imperial"'));
});

test.each([
  ["cursor", ".cursor/mcp.json", '{\n"mcpServers": { "a": 1 "b": 2 }}', "cannot be read: CommaExpected in line 2"],
  ["cursor", ".cursor/mcp.json", Buffer.from("\uFEFF{}", "utf16le"), "cannot be read"],
  ["cursor", ".cursor/mcp.json", '{"mcpServers": []}', "is no object"],
  ["cursor", ".cursor/mcp.json", '{"mcpServers": {}, "mcpServers": {}}', "a key that it has twice"],
  ["codex", ".codex/config.toml", "model = \n[x", "cannot be read"],
])("a file of %s that cannot be used is left as it is: %#", async (host, file, content, message) => {
  const home = newHome({ [file]: content });
  expect(await home.install(host)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(readFileSync(home.path(file))).toEqual(Buffer.from(content));
});

test("another server of the same name is replaced only with --force", async () => {
  const before = '{ "mcpServers": { "notes": { "url": "https://example.com/mcp" } } }';
  const home = newHome({ ".cursor/mcp.json": before });
  expect((await home.install("cursor")).stderr).toContain('has another server named "notes"');
  expect(home.read(".cursor/mcp.json")).toBe(before);
  await home.install("cursor", "--force");
  expect(Object.keys(JSON.parse(home.read(".cursor/mcp.json")).mcpServers.notes)).toEqual(["command", "args", "env"]);
});

test("--dry-run shows the change, and --project writes the project's file, but never a secret", async () => {
  const home = newHome();
  const { stdout } = await home.install("claude-code", "--project", "--dry-run");
  expect(stdout).toContain('Would set up notes in .mcp.json\n  mcpServers.notes = {\n    "type": "stdio",');
  expect((await home.install("claude-code", "--project", "--env", `API_KEY=${SECRET}`)).code).toBe(1);
  expect(existsSync(project.path(".mcp.json"))).toBe(false);
  await home.install("claude-code", "--project");
  expect(JSON.parse(project.read(".mcp.json")).mcpServers.notes).toMatchObject(start);
  expect(existsSync(home.path(".claude.json"))).toBe(false);
});

test.each([
  [["curser"], "Did you mean cursor?"],
  [["claude-desktop", "--project"], "has no file for a project"],
  [["cursor", "--env", SECRET], "--env takes NAME=value.\n"],
])("a wrong command line: %j", async (args, message) => {
  expect(await newHome().install(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

const withFlags = newProject({
  "package.json": { name: "db" },
  "tools.ts": `
    interface Options {
      /** @flag token @secret */
      TOKEN: string;
      /** @flag */
      API_URL: URL;
      /** @positional */
      database: string;
    }
    /** @onStart */
    export function start(options: Options) {}
    /** Answers. @tool */
    export function ping(): string { return "pong"; }`,
});
const installWithFlags = (home, ...args) => home.installFrom(withFlags, ...args);

test.each([[["--token", SECRET]], [[`--token=${SECRET}`]]])(
  "a secret among the arguments is not printed, and stays out of a project's file: %#",
  async (args) => {
    const home = newHome();
    const { stdout } = await installWithFlags(home, "cursor", "--", ...args);
    expect(stdout).toContain('"--token');
    expect(stdout).not.toContain(SECRET);
    expect(JSON.parse(home.read(".cursor/mcp.json")).mcpServers.db.args.slice(1)).toEqual(args);
    expect((await installWithFlags(home, "cursor", "--project", "--", ...args)).stderr).toContain("TOKEN is a secret");
    expect(existsSync(withFlags.path(".cursor"))).toBe(false);
  },
);

test("it names the settings that the arguments leave unset, a misspelt variable and a relative path", async () => {
  const home = newHome();
  const { stdout } = await installWithFlags(home, "cursor", "--env", `TOKN=${SECRET}`, "--", "./a.db");
  expect(stdout).toContain("Set TOKEN, API_URL in the environment");
  expect(stdout).toContain("no setting TOKN. Did you mean TOKEN?");
  expect(stdout).toContain("Give an absolute path");
  expect(stdout).not.toContain(SECRET);
});

test("arguments that the server would refuse are not written", async () => {
  const home = newHome();
  const { code, stderr } = await installWithFlags(home, "cursor", "--", "--tokn", SECRET);
  expect([code, stderr]).toEqual([1, expect.stringContaining("unknown flag --tokn; did you mean --token?")]);
  expect(existsSync(home.path(".cursor"))).toBe(false);
});

test.each(["", ","])("a comment stays on the line of the entry that it is about: %#", async (comma) => {
  const file = ".cursor/mcp.json";
  const home = newHome({ [file]: `{\r\n  "mcpServers": {\r\n    "other": {}${comma} // at work\r\n  }\r\n}` });
  await home.install("cursor");
  expect(home.read(file)).toContain('"other": {}, // at work\r\n    "notes": {');
});

test("the comments above Codex's next table stay there when an entry is replaced or grows", async () => {
  const file = ".codex/config.toml";
  const next = '\n\n# trusted since May\n[projects."/a"]\ntrust_level = "trusted"\n';
  const home = newHome({ [file]: `[mcp_servers.notes]\nurl = "x"\n[mcp_servers.notes.http_headers]\na = "b"${next}` });
  for (const flags of [
    ["--force", "--env", "PAGE_SIZE=5"],
    ["--env", "UNITS=metric"],
  ]) {
    expect((await home.install("codex", ...flags)).code).toBe(0);
    expect(home.read(file).slice(-next.length)).toBe(next);
  }
});
