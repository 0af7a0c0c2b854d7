import { resolve } from "node:path";
import { expect, test } from "vitest";
import { resolveOptions } from "../../generator/build.ts";
import { newProject } from "../cli/project.ts";

function optionsWith(manifest, given = {}) {
  const project = newProject({ "src/weather.ts": "", ...(manifest && { "package.json": manifest }) });
  try {
    return { project, ...resolveOptions({ entry: project.path("src/weather.ts"), ...given }) };
  } catch (error) {
    return error.diagnostics;
  }
}

test("with no package.json, the server is named after its file", () => {
  expect(optionsWith(undefined)).toMatchObject({
    name: "weather",
    serverVersion: "0.0.0",
    outfile: resolve("dist/server.js"),
    parts: ["stdio", "http"],
    minify: true,
  });
});

test("package.json gives the defaults, also when it was saved with a byte order mark", () => {
  const options = optionsWith('\uFEFF{\r\n"name": "a", "version": "1.2.3", "description": "About."\r\n}');
  expect(options).toMatchObject({ name: "a", serverVersion: "1.2.3", instructions: "About." });
});

test("flags go over the saved options, lists add up, and saved paths count from package.json", () => {
  const nbmcp = {
    name: "saved",
    "server-version": "2",
    outfile: "out/s.js",
    asset: "*.sql",
    external: ["a"],
    with: "ws, unix",
  };
  const { project, ...options } = optionsWith(
    { name: "a", nbmcp },
    { name: "flag", external: ["b"], without: ["unix"] },
  );
  expect(options).toMatchObject({
    name: "flag",
    serverVersion: "2",
    outfile: project.path("out/s.js"),
    assets: [project.path("*.sql")],
    external: ["a", "b"],
    parts: ["stdio", "http", "ws"],
  });
});

test("a folder as the output gets server.js", () => {
  for (const outfile of ["src", "new/"]) {
    const options = optionsWith({ nbmcp: { outfile } });
    expect(options.outfile).toBe(options.project.path(`${outfile}/server.js`));
  }
});

test("all is every part that the target can have", () => {
  expect(optionsWith({}, { with: ["all"], without: ["redis"] }).parts).toEqual([
    "stdio",
    "http",
    "ws",
    "unix",
    "jwt",
    "audit",
  ]);
  expect(optionsWith({}, { with: ["all"], target: "fetch" }).parts).toEqual(["http", "jwt"]);
});

test("every fault in the saved options is reported at its key", () => {
  expect(optionsWith({ nbmcp: { extrenal: [], minify: "no", with: ["wss"] } })).toMatchObject([
    { code: "NB503", fix: 'write "external"', place: { line: 3 } },
    { code: "NB504", fix: "give it true or false", place: { line: 4 } },
    { code: "NB504", place: { line: 5 } },
  ]);
  expect(optionsWith('{\n"name": "a",\n}')).toMatchObject([{ code: "NB502", place: { line: 3 } }]);
});

test.for([
  [{ without: ["stdio", "http"] }, "no transport"],
  [{ with: ["ws"], without: ["http"] }, '"ws" works over HTTP'],
  [{ with: ["unix"], target: "fetch" }, '"unix" needs Node'],
])("parts that cannot work are refused: %j", ([given, text]) => {
  expect(optionsWith({}, given)).toMatchObject([{ code: "NB505", message: expect.stringContaining(text) }]);
});
