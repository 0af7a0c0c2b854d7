import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { vi } from "vitest";
import { runCommandLine } from "../../generator/cli/run.ts";
import { ROOT, scratchFolder } from "../support/build.ts";
import { onCleanUp } from "../support/clean-up.ts";

export const BINARY = join(ROOT, "dist/generator/cli/main.js");

/** As a user's shell has it: without what npm, Vitest and CI add. */
export const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(?!config_(registry|cache|userconfig))|NODE_(ENV|TEST)|VITEST|GITHUB_|NO_COLOR|FORCE_COLOR|INIT_CWD|GIT_)/.test(
        name,
      ),
  ),
);

function start(command, args, { cwd, env = {} }) {
  const child = spawn(command, args, { cwd, env: { ...USER_ENV, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  onCleanUp(() => child.kill("SIGKILL"));
  child.stdin.on("error", () => {});
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  return { child, output, ended };
}

export function run(command, args, { input = "", ...options }) {
  const { child, ended } = start(command, args, options);
  child.stdin.end(input);
  return ended;
}

export class Project {
  constructor(folder) {
    this.folder = folder;
  }

  path(name) {
    return join(this.folder, name);
  }

  /** An object is written as JSON. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      const isJson = typeof content !== "string" && !Buffer.isBuffer(content);
      writeFileSync(this.path(name), isJson ? JSON.stringify(content, null, 2) : content);
    }
    return this;
  }

  link(name, target) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    symlinkSync(target, this.path(name));
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  /** Through the binary. A run this short ends before V8's optimizer has paid for itself. */
  nbmcp(args, options = {}) {
    return run(process.execPath, ["--no-opt", BINARY, ...args], { cwd: this.folder, ...options });
  }

  /** As `nbmcp`, but in this process, where the compiler is warm. Not for concurrent tests. */
  async command(args, { cwd = this.folder, env = {} } = {}) {
    const output = { stdout: "", stderr: "" };
    const spies = Object.keys(output).map((name) =>
      vi.spyOn(process[name], "write").mockImplementation((text) => {
        output[name] += text;
        return true;
      }),
    );
    for (const [name, value] of Object.entries({ GITHUB_ACTIONS: "", GITHUB_WORKSPACE: cwd, NO_COLOR: "1", ...env }))
      vi.stubEnv(name, value);
    const before = process.cwd();
    process.chdir(cwd);
    try {
      await runCommandLine(args);
      return { code: process.exitCode ?? 0, ...output };
    } finally {
      process.exitCode = undefined;
      process.chdir(before);
      vi.unstubAllEnvs();
      for (const spy of spies) spy.mockRestore();
    }
  }
}

/** Its path has a space, an accent and characters that mean something in a glob. */
export function newProject(files = {}) {
  const folder = join(scratchFolder(), "café {1}");
  mkdirSync(folder);
  return new Project(folder).write(files);
}

/** What to give a test launcher for `nbmcp dev`. The compiler, unlike a server, does generate code. */
export function devOf(entry, flags, { binary = BINARY, env = {} } = {}) {
  return ["--no-disallow-code-generation-from-strings", { args: [binary, "dev", entry, ...flags], env }];
}
