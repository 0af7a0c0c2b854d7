// Most of Node's types are read only once the checker asks for them. Whatever way leads there must give the real type.

import { expect, test } from "vitest";
import { analyzeFiles, propertiesOf } from "./support.ts";

const library = (declarations: string) => ({
  "node_modules/library/package.json": '{ "name": "library", "types": "index.d.ts" }',
  "node_modules/library/index.d.ts": declarations,
});

/** Each has a tool whose result has `value`, a number. */
const WAYS = {
  "an import": {
    "tools.ts": `import { statSync } from "node:fs";
      /** @tool */ export const one = () => ({ value: statSync(".").size });`,
  },
  "a global's member": { "tools.ts": "/** @tool */ export const one = () => ({ value: process.stdout.columns });" },
  "a global that only a package names": {
    ...library("export declare const encoder: InstanceType<typeof TextEncoder>;"),
    "tools.ts": `import { encoder } from "library";
      /** @tool */ export const one = () => ({ value: encoder.encode("a").length });`,
  },
  "the types of fetch, through a package": {
    ...library("export declare function get(): Promise<Response>;"),
    "tools.ts": `import { get } from "library";
      /** @tool */ export const one = async () => ({ value: (await get()).status });`,
  },
  "a module that two files declare": {
    "tools.ts":
      "/** @tool */ export const one = () => ({ value: process.getBuiltinModule('node:buffer').kMaxLength });",
  },
  "an addition to a module": {
    "more.ts": 'declare module "tty" { interface WriteStream { depth: number } } export {};',
    "tools.ts": `import "./more.ts";
      /** @tool */ export const one = () => ({ value: process.stdout.depth * process.stdout.rows });`,
  },
  "one module after another": {
    "tools.ts": `const load = process.getBuiltinModule;
      const [a, b, c] = [load("os").uptime(), load("v8").cachedDataVersionTag(), load("zlib").constants.Z_OK];
      const [d, e] = [load("path").sep.length, load("dns").ADDRCONFIG];
      /** @tool */ export const one = () => ({ value: [a, b, c, d, e][0] });`,
  },
};

test.each(Object.entries(WAYS))("a type is Node's own through %s", (_, files) => {
  const [tool]: any = analyzeFiles(files).model.tools;
  expect(propertiesOf(tool.result.shape).value.kind).toBe("number");
});
