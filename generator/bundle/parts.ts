// `dev` builds on each save, when only the user's code and the generated code can have changed. So its server is made of
// parts, each in a scope of its own: the user's bundle, the runtime's bundle, which is kept from one save to the next,
// and the generated modules as they are. The parts find each other's exports in one object.

import { join } from "node:path";
import { build } from "esbuild";
import type { BuildOptions } from "../options.ts";
import { ownFolder } from "../project/own-package.ts";
import { type Assumptions, type Compiled, compile, type Sources } from "./compile.ts";
import { finishBody, type Mapped } from "./output/finish.ts";
import { wrapper } from "./output/wrapper.ts";
import { OWN_NAMESPACE, PEERS, PUBLIC_MODULES } from "./own-code.ts";
import type { Packages } from "./packages/installed.ts";

const EXPORTS = "__nbmcp_modules";
const GENERATED = `${OWN_NAMESPACE}:generated/`;
const IMPORT_OF_USER = `import("${GENERATED}user.js")`;

// The forms that generated modules use. The user's text is in them only as literals, with no bare quote or line break.
const IMPORT = /^import (\{.*\}) from "(.+)";$/gm;
const EXPORT = /^export (?:\{(.*)\};$|(?=(?:async )?function (\w+)))/gm;
const REQUIRE = /\brequire\("(ajv[\w./-]+)"\)/g;

/** A part begins with esbuild's helpers, which have no source. They would count as the end of the part before. */
const UNMAPPED = '{"version":3,"sources":[],"names":[],"mappings":"A;"}';

/** With a peer, the runtime would hold packages of the user's. */
export function isBuiltInParts({ isForDev, parts }: BuildOptions): boolean {
  return isForDev === true && !parts.some((part) => PEERS[part]);
}

/** The modules of the user's part, which has stand-ins for "nbmcp" and its like. */
export async function userModules({ modules }: Sources): Promise<Sources["modules"]> {
  standIns ??= makeStandIns();
  return {
    ...(await standIns),
    "entry.js": `${EXPORTS}.loadUser = () => ${IMPORT_OF_USER};`,
    "user.js": modules["user.js"] as string,
  };
}

let standIns: Promise<Sources["modules"]> | undefined;

async function makeStandIns(): Promise<Sources["modules"]> {
  const { metafile } = await build({
    entryPoints: Object.values(PUBLIC_MODULES),
    absWorkingDir: ownFolder,
    outdir: join(ownFolder, "unwritten"),
    bundle: true,
    packages: "external",
    format: "esm",
    metafile: true,
    write: false,
  });
  return Object.fromEntries(
    Object.values(metafile.outputs).map(({ entryPoint, exports }) => [
      entryPoint,
      `export const { ${exports} } = ${EXPORTS}["${OWN_NAMESPACE}:${entryPoint}"];`,
    ]),
  );
}

/** Makes the server's file of the user's part, which `user` is, and the others. */
export async function joinParts(
  user: Compiled,
  urls: Map<string, string>,
  sources: Sources,
  settings: { options: BuildOptions; packages: Packages; assumed: Assumptions },
): Promise<Mapped> {
  const modules = Object.fromEntries(
    Object.entries(sources.modules).map(([name, text]) => [name, escapeSeparators(text)]),
  );
  const generated = inOrder("entry.js", modules);
  const texts = generated.toReversed().map((name) => modules[name] as string);
  const imported = [
    ...texts.flatMap((text) => [...text.matchAll(IMPORT)].map(([, , from = ""]) => from)),
    ...Object.values(PUBLIC_MODULES)
      .map((file) => `${OWN_NAMESPACE}:${file}`)
      .filter((name) => name in user.metafile.inputs),
  ];
  const required = texts.flatMap((text) => [...text.matchAll(REQUIRE)].map(([, name = ""]) => name));
  const runtimeEntry = [
    ...[...new Set(imported.filter((name) => !name.startsWith(GENERATED)))].map(
      (name, at) => `import * as module${at} from "${name}"; ${EXPORTS}["${name}"] = module${at};`,
    ),
    ...[...new Set(required)].map((name) => `${EXPORTS}["${name}"] = require("${name}");`),
  ];

  const parts = [
    await runtimePart(runtimeEntry.join("\n"), settings),
    await finishBody(user, urls, false),
    ...generated.map((name) => generatedPart(name, modules[name] as string)),
  ];
  const scopes = parts.map(({ code }) => `await (async () => {\n${code}\n})();\n`);
  const { before, after } = await wrapper(parts.map(({ code }) => code).join("\n"));
  let line = linesIn(before) + 1;
  const section = (start: number, map: string): string => `{"offset":{"line":${start},"column":0},"map":${map}}`;
  const sections = parts.flatMap(({ map }, at) => {
    const start = line;
    line += linesIn(scopes[at] as string);
    return [section(start, UNMAPPED), section(start + 1, map)];
  });
  return {
    code: `${before}const ${EXPORTS} = {};\n${scopes.join("")}${after}`,
    map: `{"version":3,"sections":[${sections}]}`,
  };
}

/** A literal may hold these as they are, yet a regular expression and V8 take each for the end of a line. */
function escapeSeparators(text: string): string {
  return text.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

let lastRuntime: { key: string; part: Mapped } | undefined;

async function runtimePart(
  entry: string,
  { options, packages, assumed }: Parameters<typeof joinParts>[3],
): Promise<Mapped> {
  const key = JSON.stringify([entry, options.minify, assumed.startsPrograms]);
  if (lastRuntime?.key !== key) {
    const sources = { modules: { "entry.js": entry }, rewrittenSources: new Map() };
    const compiled = await compile(sources, options, packages, assumed);
    lastRuntime = { key, part: await finishBody(compiled, new Map(), options.minify) };
  }
  return lastRuntime.part;
}

/** A generated module and those that it imports, each after all that it needs. */
function inOrder(name: string, modules: Sources["modules"]): string[] {
  const imported = [...(modules[name] as string).matchAll(IMPORT)].flatMap(([, , from = ""]) =>
    from.startsWith(GENERATED) ? inOrder(from.slice(GENERATED.length), modules) : [],
  );
  return [...new Set([...imported, name])];
}

/** An import becomes a copy, which is the same while no module assigns to what it exports. Each line keeps its number. */
function generatedPart(name: string, text: string): Mapped {
  const exported: string[] = [];
  const body = text
    .replace(IMPORT, `const $1 = ${EXPORTS}["$2"];`)
    .replace(REQUIRE, `${EXPORTS}["$1"]`)
    .replace(IMPORT_OF_USER, `${EXPORTS}.loadUser()`)
    .replace(EXPORT, (_, list, declared) => {
      exported.push(list ?? declared);
      return "";
    });
  const map = { version: 3, sources: [GENERATED + name], names: [], mappings: `AAAA${";AACA".repeat(linesIn(text))}` };
  return { code: `${body}\n${EXPORTS}["${GENERATED}${name}"] = { ${exported} };`, map: JSON.stringify(map) };
}

function linesIn(text: string): number {
  return text.split("\n").length - 1;
}
