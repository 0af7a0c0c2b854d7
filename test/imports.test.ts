import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { ROOT } from "./support/build.ts";

/** The runtime's layers, from the bottom. Each imports only from itself and from those before it. */
const LAYERS = ["api", "values", "execute", "protocol", "node", "transports", "app", "plugins", "adapters"];

/** Each folder, and what it must not import. */
const FORBIDDEN: [from: string, to: RegExp][] = [
  ["generator/analyze", /^(generator\/(emit|bundle|cli)\/|runtime\/(?!values\/(nearest|page-names|path|rich|uri)))/],
  ["generator/emit", /^(generator\/(analyze|bundle|cli)\/|ts-morph)/],
  ["generator/bundle", /^generator\/(analyze|emit|cli)\//],
  ["generator", /^runtime\/test\//],
  ["runtime", /^generator\//],
  ["runtime/protocol", /^(?!runtime\/)/],
  ["runtime/values", /^node:/],
  ["runtime/bfast", /^(?!runtime\/(bfast|values)\/)/],
  ["runtime/openapi", /^runtime\/(?!openapi\/|api\/|values\/)/],
  ...LAYERS.map((layer, index): [string, RegExp] => [
    `runtime/${layer}`,
    new RegExp(`^runtime/(${[...LAYERS.slice(index + 1), "client", "test"].join("|")})/`),
  ]),
];

/** Type imports, re-exports and `import()` included. */
const IMPORTS = new Map(
  ["generator", "runtime"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => {
        const file = posix.join(folder, name);
        const names = ts.preProcessFile(readFileSync(join(ROOT, file), "utf8")).importedFiles.map((to) => to.fileName);
        return [file, names.map((to) => (to.startsWith(".") ? posix.join(posix.dirname(file), to) : to))] as const;
      }),
  ),
);

test.each(FORBIDDEN)("%s imports nothing like %s", (folder, forbidden) => {
  const files = [...IMPORTS].filter(([file]) => file.startsWith(`${folder}/`));
  expect(files).not.toEqual([]);
  const imports = files.flatMap(([file, targets]) => targets.map((to) => ({ file, to })));
  expect(imports.filter(({ to }) => forbidden.test(to))).toEqual([]);
});

test("no file imports itself through others, even for a type", () => {
  const cycles: string[] = [];
  const done = new Set<string>();
  const visit = (file: string, path: string[]) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    if (path.includes(file) || done.has(file)) return;
    for (const to of IMPORTS.get(file) ?? []) visit(to, [...path, file]);
    done.add(file);
  };
  for (const file of IMPORTS.keys()) visit(file, []);
  expect(cycles).toEqual([]);
});

// Under `dev`, generated code takes a copy of what it imports.
test("the runtime exports no variable that can be assigned to", () => {
  const files = [...IMPORTS.keys()].filter((file) => file.startsWith("runtime/"));
  expect(files.filter((file) => /^export (let|var) /m.test(readFileSync(join(ROOT, file), "utf8")))).toEqual([]);
});
