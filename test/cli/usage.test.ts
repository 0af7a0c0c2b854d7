import { readdirSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { TOOL } from "../bundle/support.ts";
import { ROOT } from "../support/build.ts";
import { BINARY, newProject, run } from "./project.ts";

const project = newProject({ "tools.ts": TOOL });

test("help lists the commands, with examples, and loads no compiler", async () => {
  const probe = newProject({
    "probe.cjs":
      'process.on("exit", () => console.error(Object.keys(require.cache).filter((file) => /ts-morph|esbuild|typescript/.test(file))));',
  });
  const { code, stdout, stderr } = await run(process.execPath, ["-r", "./probe.cjs", BINARY, "--help"], {
    cwd: probe.folder,
  });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "[]\n" });
  for (const name of ["init", "build", "dev", "call", "list", "check", "lock"])
    expect(stdout).toContain(`nbmcp ${name} `);
  expect(stdout).toContain("Examples:");
  expect((await project.nbmcp(["help", "dev"])).stdout).toMatch(/--allow-origin.*Examples:/s);
});

test.for([
  [["biuld"], 'There is no command "biuld". Did you mean build?'],
  [["tools.ts"], "Did you mean nbmcp build tools.ts?"],
  [["build", "--extrenal", "x"], "There is no flag --extrenal. Did you mean --external?"],
  [["build", "--no-minfy"], "Did you mean --no-minify?"],
  [["build", "--with", "ws,jtw"], "Did you mean jwt?"],
  [["build", "a.ts", "b.ts"], '"b.ts" is one word too many.'],
  [["install"], "Something is missing. Write: nbmcp install <host>"],
  [["build", "-o"], "Not enough arguments following: o"],
  [["call", "answer", "--args", "[]"], "--args takes a JSON object."],
  [["call", "answer", "--city", "Oslo"], "Write a tool's argument as city=value."],
  [["dev", "--http", "eighty"], "--http takes a port"],
  [["dev", "--unix", "s"], "--with unix"],
  [[], "Usage: nbmcp <command>"],
])("nbmcp %j is a usage error", async ([words, text]) => {
  const { code, stdout, stderr } = await project.command(words);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toContain(text);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("a missing entry is a fault of the project", async () => {
  expect(await newProject().command(["build"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no file tools.ts"),
  });
});

test("colour is for terminals, and not under NO_COLOR", async () => {
  const terminal = newProject({ "terminal.cjs": "process.stderr.isTTY = true;" });
  const hasColour = async (flags, env) =>
    (await run(process.execPath, [...flags, BINARY, "nope"], { cwd: terminal.folder, env })).stderr.includes("\x1b[");
  expect(await hasColour(["-r", "./terminal.cjs"], { TERM: "xterm" })).toBe(true);
  expect(await hasColour(["-r", "./terminal.cjs"], { TERM: "xterm", NO_COLOR: "1" })).toBe(false);
  expect(await hasColour([], { TERM: "xterm" })).toBe(false);
});

test("init makes a project that builds before any install, and build says how to use it", async () => {
  const parent = newProject();
  expect((await parent.nbmcp(["init", "My Café"])).stdout).toContain("cd 'My Café'");
  const cwd = parent.path("My Café");
  expect(readdirSync(cwd).sort()).toEqual([
    ".github",
    ".gitignore",
    "package.json",
    "tools.test.mjs",
    "tools.ts",
    "tsconfig.json",
  ]);
  expect(join(cwd, JSON.parse(parent.read("My Café/package.json")).devDependencies.nbmcp.slice("file:".length))).toBe(
    ROOT,
  );

  expect(parent.read("My Café/.gitignore").split("\n")).toContain(".env");
  const { steps } = load(parent.read("My Café/.github/workflows/mcp-server.yml")).jobs.build;
  expect(steps.flatMap(({ run }) => run ?? [])).toEqual([
    "npm ci",
    "npx nbmcp check",
    "npm run test --if-present",
    "npx nbmcp build",
  ]);
  expect((await parent.command(["check"], { cwd })).code).toBe(0);

  const { code, stdout, stderr } = await parent.command(["build"], { cwd });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  const server = join(cwd, "dist/server.js");
  expect(stdout).toMatch(/^Built dist\/server\.js: 1 tool, [\d.]+ kB, [\d.]+ s\n {2}tools: greet\n/);
  expect(stdout).toContain(`claude mcp add my-cafe -- node '${server}'\n`);
  expect(JSON.parse(stdout.trim().split("\n").at(-1))).toEqual({
    mcpServers: { "my-cafe": { command: "node", args: [server] } },
  });
});

test("init overwrites nothing", async () => {
  const files = { "tools.ts": "mine", "package.json": "{}", ".gitignore": "mine" };
  const existing = newProject(files);
  const { code, stdout } = await existing.command(["init"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/kept +tools\.ts\ncreated tsconfig\.json\nkept +package\.json/);
  for (const [name, text] of Object.entries(files)) expect(existing.read(name)).toBe(text);
  expect(await existing.command(["init", "tools.ts"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: .*\n$/),
  });
});

test("a faulty module gives all its diagnostics on stderr, and no stack", async () => {
  const tools = "/** @tool */\nexport function a(f: () => void) {}\n/** @tool */\nexport function b(s: symbol) {}\n";
  const { code, stdout, stderr } = await newProject({ "tools.ts": tools }).command(["build"]);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toMatch(/^tools\.ts:2:\d+ error NB.*fix: .*\ntools\.ts:4:\d+ error NB/s);
  expect(stderr).not.toMatch(/^\s+at /m);
});
