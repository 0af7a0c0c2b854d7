// Each test/fixtures/reject-* folder must fail with its expected/stderr.txt. `vitest -u` rewrites those files.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Analyzer } from "../../generator/analyze/index.ts";
import { formatDiagnostics } from "../../generator/diagnostics/format.ts";
import { ROOT, writeProject } from "../support/build.ts";
import { diagnosticsOf } from "./support.ts";

const FIXTURES = join(ROOT, "test/fixtures");
const TOOL = "/** @tool */\nexport function ping() {}\n";

function report(folder: string, entry = "tools.ts", tsconfig?: string) {
  const analyzer = new Analyzer({ entry: join(folder, entry), tsconfig: tsconfig && join(folder, tsconfig) });
  return formatDiagnostics(diagnosticsOf(analyzer), { cwd: folder, colour: false });
}

test.each(readdirSync(FIXTURES).filter((name) => name.startsWith("reject-")))("%s", async (name) => {
  const folder = join(FIXTURES, name);
  const stderr = report(folder);
  expect(stderr).toContain(" error NB");
  await expect(`${stderr}\n`).toMatchFileSnapshot(join(folder, "expected/stderr.txt"));
});

// These cannot be fixtures, since the linter and editors read those too.
describe("files that cannot be read", () => {
  test("a missing entry, a folder and a file of another kind", () => {
    const folder = writeProject({ "notes.md": "# Notes", "src/tools.ts": TOOL });
    expect(report(folder)).toMatch(/^error NB001: there is no file .*tools\.ts\n {2}fix: /);
    expect(report(folder, "src")).toMatch(/^error NB002/);
    expect(report(folder, "notes.md")).toMatch(/^error NB002/);
  });

  test("the first syntax error of each file", () => {
    const folder = writeProject({
      "tools.ts": 'import "./other.ts";\n/** @tool */\nexport function add(a: number b: number) {}\n',
      "other.ts": "const text = 'open\n",
    });
    expect(report(folder).match(/^\S.*/gm)).toEqual([
      "other.ts:1:19 error NB003: syntax error: Unterminated string literal",
      "tools.ts:3:31 error NB003: syntax error: ',' expected",
    ]);
  });

  test("a tsconfig that is broken, extends a missing one, or is not there", () => {
    const broken = writeProject({ "tools.ts": TOOL, "tsconfig.json": '{\n  "compilerOptions": { "strict" true }\n}' });
    expect(report(broken)).toMatch(/^tsconfig\.json:2:33 error NB004/);
    const orphan = writeProject({ "tools.ts": TOOL, "tsconfig.json": '{ "extends": "@acme/tsconfig" }' });
    expect(report(orphan)).toMatch(/error NB004: .*@acme\/tsconfig/);
    expect(report(orphan, "tools.ts", "other.json")).toMatch(/^error NB004: .*there is no file/);
  });

  test.each(["latin1", "utf16le"] as const)("a source saved as %s", (encoding) => {
    const folder = writeProject({});
    writeFileSync(join(folder, "tools.ts"), `${encoding === "utf16le" ? "\ufeff" : ""}// Café\n${TOOL}`, encoding);
    expect(report(folder)).toMatch(/^tools\.ts:1:\d+ error NB008/);
  });
});

describe("code frames", () => {
  test("line up after a BOM, CRLF and tabs", () => {
    const folder = writeProject({ "tools.ts": "\ufeff/** @tool */\r\nexport function f(\r\n\t\tcity,\r\n) {}\r\n" });
    expect(report(folder).split("\n").slice(0, 3)).toEqual([
      'tools.ts:3:3 error NB103: "city" has no type',
      "  3 | \t\tcity,",
      "    | \t\t^^^^",
    ]);
  });

  test("show only the part of a long line that is at fault, and no escape sequence from it", () => {
    const folder = writeProject({ "tools.ts": `${" ".repeat(5000)}/** \x1b[2J @tool */ export function f(city) {}` });
    const [, line, marks] = report(folder).split("\n") as [string, string, string];
    expect(line.length).toBeLessThan(200);
    expect(line).not.toContain("\x1b");
    expect(line.slice(marks.indexOf("^"), marks.length)).toBe("city");
  });

  test("are coloured only on request", () => {
    const diagnostic = { severity: "warning", code: "NB523", message: "gone", fix: "restore it" } as const;
    expect(formatDiagnostics([diagnostic], { cwd: ROOT, colour: false })).toBe(
      "warning NB523: gone\n  fix: restore it",
    );
    expect(formatDiagnostics([diagnostic], { cwd: ROOT, colour: true })).toContain("\x1b[1;33mwarning NB523\x1b[0m");
  });
});
