// `call` and `list` use the last build while nothing that it depended on has changed.

import { chmodSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { deserialize } from "node:v8";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { Observer, stillHold } from "../../generator/cache/observations.ts";
import { CacheEntry } from "../../generator/cache/store.ts";
import { ROOT, scratchFolder } from "../support/build.ts";
import { newProject, type Project } from "./project.ts";

/** A build is not kept while a file is so new that another change could get the same timestamp. */
const settle = () => sleep(60);

function withCache(project: Project) {
  const home = scratchFolder();
  const folder = join(home, "nbmcp");
  const run = async (...words: string[]) => {
    await settle();
    const { stdout, stderr } = await project.nbmcp(words, { env: { NBMCP_BUILD_CACHE: home } });
    return stdout.trim() || stderr;
  };
  const files = (kind = "build") =>
    readdirSync(folder).flatMap((name) => (name.startsWith(kind) ? join(folder, name) : []));
  /** A build that is made anew is written to a new file. */
  const identities = () => files().map((file) => statSync(file).ino);
  return { run, files, identities, folder };
}

const answering = (word: string) => `/** @tool */ export const say = () => "${word}";`;

describe("through the command", () => {
  test("a build is used again, until an edit that keeps the file's size and time", async () => {
    const project = newProject({ "tools.ts": answering("one") });
    utimesSync(project.path("tools.ts"), 1, 1);
    const { run, identities, files } = withCache(project);
    expect(await Promise.all([run("call", "say"), run("call", "say")])).toEqual(["one", "one"]);
    const first = identities();
    expect(first).toHaveLength(1);
    expect(await run("call", "say")).toBe("one");
    expect(identities()).toEqual(first);

    project.write({ "tools.ts": answering("two") });
    utimesSync(project.path("tools.ts"), 1, 1);
    expect(await run("call", "say")).toBe("two");

    for (const file of files("")) {
      const bytes = readFileSync(file);
      writeFileSync(file, bytes.fill(7, bytes.length >> 1, (bytes.length >> 1) + 64));
    }
    expect(await run("call", "say")).toBe("two");
  });

  test("flags and package.json's options are part of what is kept", async () => {
    const project = newProject({ "tools.ts": answering("one"), "package.json": { name: "first" } });
    const { run, identities } = withCache(project);
    expect(await run("list")).toMatch(/^first /);
    expect(identities()).toHaveLength(1);
    expect(await run("list", "--name", "flagged")).toMatch(/^flagged /);
    project.write({ "package.json": { name: "later" } });
    expect(await run("list")).toMatch(/^later /);
  });

  test("a schema is evaluated again, whatever it reads", async () => {
    const project = newProject({ "colours.json": ["red"] }).link("node_modules", join(ROOT, "node_modules"));
    project.write({
      "tools.ts": `import { readFileSync } from "node:fs";
        import { z } from "zod";
        const Paint = z.object({ colour: z.enum(JSON.parse(readFileSync(${JSON.stringify(project.path("colours.json"))}, "utf8")) as [string]) });
        /** @tool */ export const paint = (input: z.infer<typeof Paint>) => input.colour;`,
    });
    const { run, identities } = withCache(project);
    expect(await run("call", "paint", "colour=red")).toBe("red");
    const first = identities();
    expect(first).toHaveLength(1);
    expect(await run("call", "paint", "colour=red")).toBe("red");
    expect(identities()).toEqual(first);
    project.write({ "colours.json": ["blue"] });
    expect(await run("call", "paint", "colour=blue")).toBe("blue");
    expect(identities()).not.toEqual(first);
  });

  test.each([
    ["a view", { "tools.ts": '/** @tool @view ./a.html */ export const say = () => "one";', "a.html": "<p>a</p>" }],
    [
      "an import of a pattern",
      {
        "tools.ts":
          '/** @tool */ export const say = async (n = "a") => `${(await import(`./words/${n}.json`)).default}`;',
        "words/a.json": '"one"',
      },
    ],
    [
      "a configuration that only esbuild reads",
      { "tools.ts": `import "./lib/a.ts"; ${answering("one")}`, "lib/a.ts": "", "lib/tsconfig.json": {} },
    ],
  ])("nothing is kept of a build with %s", async (_, files) => {
    const { run, identities } = withCache(newProject(files));
    expect(await run("call", "say")).toBe("one");
    expect(identities()).toEqual([]);
  });
});

// One build serves all of these: each change must break an observation that held before it.
describe("a kept build depends on", () => {
  let project: Project;
  let observations: any[];
  const broken = () => observations.filter((one) => !stillHold([one])).length;

  beforeAll(async () => {
    project = newProject({
      "package.json": { type: "module" },
      "base.json": {},
      "app/tsconfig.json": {
        extends: "../base.json",
        compilerOptions: { paths: { "~/*": ["../first/*", "../second/*"] } },
      },
      "app/globals.d.ts": "type Id = string;",
      "app/deep/er/.keep": "",
      "app/types.ts": "export type Name = string;",
      "app/icon.svg": "<svg/>",
      "app/notes.txt": "read by the server",
      "lib/prompt.txt": "",
      "app/tools.ts": `import { readFileSync } from "node:fs";
        import "../lib/prompt.txt?raw";
        import "../lib/outer.cjs";
        import type { Name } from "./types.ts";
        /** @tool @icon ./icon.svg */
        export const say = (name?: Name, id?: Id) => readFileSync(new URL("./notes.txt", import.meta.url), "utf8");`,
      // Only esbuild reads a package's JavaScript.
      "lib/outer.cjs": 'require("library"); require("~/aliased.js"); exports.where = require.resolve("../found/it");',
      "first/.keep": "",
      "second/aliased.js": "",
      "found/it.json": "1",
      "node_modules/library/package.json": { name: "library", main: "built/main.js" },
      "node_modules/library/built/.keep": "",
      "node_modules/library/index.js":
        'require("./a/data"); require("./b/linked.js"); require("other"); require("@scope/kit"); try { require("./c/optional.js"); } catch {}',
      "node_modules/library/a/data.json": "1",
      "node_modules/library/c/.keep": "",
      "node_modules/library/d/one.js": "",
      "node_modules/library/d/two.js": "",
      "node_modules/library/node_modules/@scope/.keep": "",
      "node_modules/other/index.js": "",
      "node_modules/@scope/kit/index.js": "",
    }).link("node_modules/library/b/linked.js", "../d/one.js");
    const { run, files } = withCache(project);
    expect(await run("call", "app/tools.ts", "say")).toBe("read by the server");
    ({ observations } = deserialize(readFileSync(files()[0] as string).subarray(4)));
    expect(broken()).toBe(0);
  });

  test.each([
    ["a file of types", "app/types.ts"],
    ["a file of global types", "app/globals.d.ts"],
    ["a tsconfig", "app/tsconfig.json"],
    ["what it extends", "base.json"],
    ["package.json", "package.json"],
    ["an icon", "app/icon.svg"],
    ["a data file", "app/notes.txt"],
    ["a file that is imported with a query", "lib/prompt.txt"],
    ["a package's module", "node_modules/other/index.js"],
    ["a package's JSON", "node_modules/library/a/data.json"],
    ["a package's manifest", "node_modules/library/package.json"],
  ])("the content of %s", (_, name) => {
    const before = broken();
    project.write({ [name]: `${project.read(name)} ` });
    expect(broken()).toBeGreaterThan(before);
  });

  test.each([
    ["global types anywhere in the project", "app/deep/er/more.d.ts"],
    ["a nearer package.json", "lib/package.json"],
    ["an extension that goes first", "node_modules/library/a/data.js"],
    ["a package's missing main file", "node_modules/library/built/main.js"],
    ["an optional module", "node_modules/library/c/optional.js"],
    ["a nearer package", "node_modules/library/node_modules/other.js"],
    ["a nearer package in a scope", "node_modules/library/node_modules/@scope/kit.js"],
    ["an earlier target of an alias", "first/aliased.js"],
    ["what require.resolve would prefer", "found/it.js"],
    ["Plug'n'Play", "../.pnp.cjs"],
  ])("the absence of %s", (_, name) => {
    const before = broken();
    project.write({ [name]: "" });
    expect(broken()).toBeGreaterThan(before);
    rmSync(project.path(name));
    expect(broken()).toBe(before);
  });

  test("where a link leads", () => {
    const before = broken();
    rmSync(project.path("node_modules/library/b/linked.js"));
    project.link("node_modules/library/b/linked.js", "../d/two.js");
    expect(broken()).toBeGreaterThan(before);
  });

  test("nbmcp's own files and packages", () => {
    const read = observations.flatMap(([aspect, path]) => (aspect === "content" ? path : []));
    const own = `package.json dist/generator/cli/commands.cjs runtime/protocol/calls.ts templates/entry.js.hbs
      node_modules/esbuild/package.json node_modules/typescript/lib/lib.es5.d.ts`;
    expect(read).toEqual(expect.arrayContaining(own.split(/\s+/).map((name) => join(ROOT, name))));
  });

  test("no unrelated file", () => {
    const before = broken();
    project.write({ "app/deep/er/.keep": "changed", "../elsewhere.txt": "" });
    expect(broken()).toBe(before);
  });
});

test("a file that changes during a build, or just before it, keeps the build from being kept", async () => {
  const project = newProject({ "a.ts": "" });
  const observe = (change: () => void) => {
    const observer = new Observer([]);
    observer.note("content", project.path("a.ts"));
    change();
    return observer.observations;
  };
  await settle();
  expect(observe(() => {})).toHaveLength(1);
  expect(observe(() => project.write({ "a.ts": "" }))).toBeUndefined();
  const now = vi.spyOn(Date, "now").mockReturnValue(statSync(project.path("a.ts")).ctimeMs + 5);
  expect(observe(() => now.mockRestore())).toBeUndefined();
});

describe("the cache's folder", () => {
  const entryIn = (home: string, key: unknown = "key") => {
    vi.stubEnv("NBMCP_BUILD_CACHE", home);
    const entry = CacheEntry.for("build", key);
    vi.unstubAllEnvs();
    return entry;
  };

  test("is private, and is not used once others can enter it", () => {
    const home = scratchFolder();
    entryIn(home)?.write(Buffer.from("code"));
    expect(entryIn(home)?.read()?.toString()).toBe("code");
    expect(statSync(join(home, "nbmcp")).mode & 0o777).toBe(0o700);
    chmodSync(join(home, "nbmcp"), 0o777);
    expect(entryIn(home)).toBeUndefined();
  });

  test("may be off, impossible to make, or impossible to write", () => {
    expect(entryIn("off")).toBeUndefined();
    expect(entryIn(join(ROOT, "package.json"))).toBeUndefined();
    const home = scratchFolder();
    const entry = entryIn(home) as CacheEntry;
    rmSync(join(home, "nbmcp"), { recursive: true });
    entry.write(Buffer.from("code"));
    expect(entry.read()).toBeUndefined();
  });

  test("keeps apart what different Nodes made", () => {
    const home = scratchFolder();
    entryIn(home)?.write(Buffer.from("code"));
    const version = vi.spyOn(process, "version", "get").mockReturnValue("v99.0.0");
    const other = entryIn(home) as CacheEntry;
    version.mockRestore();
    expect(other.read()).toBeUndefined();
  });

  test("does not grow without end", () => {
    const home = scratchFolder();
    for (let key = 0; key < 35; key++) entryIn(home, key)?.write(Buffer.from("code"));
    expect(readdirSync(join(home, "nbmcp"))).toHaveLength(30);
  });
});
