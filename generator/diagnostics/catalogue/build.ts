// Faults in a build's options (NB50x) and in bundling (NB51x and up).

import type { Problem } from "../diagnostic.ts";

export const unreadableManifest = (cause: string): Problem => ({
  code: "NB502",
  message: `package.json cannot be read: ${cause}`,
  fix: "make it a JSON object, with no comments or trailing commas",
});

export const unknownOption = (key: string, nearest: string | undefined, known: string[]): Problem => ({
  code: "NB503",
  message: `"nbmcp" in package.json has no option ${JSON.stringify(key)}`,
  fix: nearest ? `write "${nearest}"` : `use one of ${known.join(", ")}`,
});

export const badOption = (key: string, expected: string, value: unknown): Problem => ({
  code: "NB504",
  message: `"${key}" in package.json is ${JSON.stringify(value)}`,
  fix: `give it ${expected}`,
});

export const noTransport = (): Problem => ({
  code: "NB505",
  message: "the server would have no transport",
  fix: "keep stdio or http, or add --with unix",
});

export const partNeedsHttp = (part: string): Problem => ({
  code: "NB505",
  message: `the part "${part}" works over HTTP, which this build leaves out`,
  fix: `drop --without http, or add --without ${part}`,
});

export const partNeedsNode = (part: string): Problem => ({
  code: "NB505",
  message: `the part "${part}" needs Node, and the target is fetch`,
  fix: `add --without ${part}, or build with --target node`,
});

export const missingPeers = (packages: string[]): Problem => ({
  code: "NB506",
  message: `--with redis needs ${packages.join(" and ")}, which the project has not installed`,
  fix: `run \`npm install ${packages.join(" ")}\``,
});

export const bundlerMessage = (text: string, advice: string | undefined): Problem => ({
  code: "NB510",
  message: text,
  fix: advice ?? "change the code at this place; if it is in a package, leave that package out with --external",
});

export const missingPackage = (specifier: string, name: string): Problem => ({
  code: "NB511",
  message: `the import "${specifier}" does not resolve`,
  fix: `run \`npm install ${name}\`, or pass --external ${name} if it is installed only where the server runs`,
});

export const missingModule = (specifier: string): Problem => ({
  code: "NB511",
  message: `the import "${specifier}" does not resolve`,
  fix: "correct the path, or create the file",
});

export const nativePackage = (name: string): Problem => ({
  code: "NB512",
  message: `"${name}" has native code, which cannot go into one JavaScript file`,
  fix: `pass --external ${name}, and install it where the server runs`,
});

export const nativeFile = (specifier: string): Problem => ({
  code: "NB512",
  message: `"${specifier}" is a native addon, which cannot go into one JavaScript file`,
  fix: 'copy it with --asset, and require it by its path beside the server: join(__dirname, "addon.node")',
});

export const builtinOffNode = (specifier: string): Problem => ({
  code: "NB513",
  message: `"${specifier}" is built into Node, and the target is fetch`,
  fix: `use a web API in its place, or pass --external ${specifier} if your platform provides it`,
});

export const assetClash = (name: string, first: string, second: string): Problem => ({
  code: "NB520",
  message: `"${first}" and "${second}" would both be "${name}" beside the server`,
  fix: "rename one of them",
});

export const overwritesSource = (file: string): Problem => ({
  code: "NB521",
  message: `the build would overwrite "${file}", which is a source file`,
  fix: "write the server to a folder of its own, such as -o dist/server.js",
});

export const unmatchedAsset = (pattern: string): Problem => ({
  code: "NB522",
  message: `no file matches the asset "${pattern}"`,
  fix: "correct the pattern, or drop it",
});

export const absentAsset = (reference: string): Problem => ({
  code: "NB523",
  message: `"${reference}" does not exist, so nothing is copied; the server will look for it relative to its own file`,
  fix: "correct the path, unless the server creates this file itself",
});

export const changedCopy = (copy: string, source: string): Problem => ({
  code: "NB524",
  message: `"${copy}" holds changes that no build made, and copying "${source}" over it would lose them`,
  fix: "delete it, or move it over its source; keep data that the server changes outside its folder",
});

export const unwritable = (file: string, cause: string): Problem => ({
  code: "NB530",
  message: `"${file}" cannot be written: ${cause}`,
  fix: "name a file in a folder that you can write to",
});
