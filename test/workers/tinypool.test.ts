import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { patchTinypool } from "../../generator/bundle/tinypool.ts";

const source = readFileSync(createRequire(import.meta.url).resolve("tinypool"), "utf8");

test("a patch that no longer matches, or matches twice, fails the build and says which", () => {
  expect(patchTinypool(source)).toContain("createWorker()");
  expect(() => patchTinypool(source.replace("new ThreadWorker()", "new Thread()"))).toThrow(
    /patch to take workers from the runtime does not match/,
  );
  expect(() => patchTinypool(source + source)).toThrow(/does not match/);
});
