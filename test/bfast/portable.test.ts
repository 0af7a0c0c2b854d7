import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";

test("the codec runs, bundled for a browser, with web globals alone and no code generation", async () => {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("../../runtime/bfast/index.ts", import.meta.url))],
    bundle: true,
    platform: "browser",
    globalName: "bfast",
    write: false,
  });
  const script = `${outputFiles[0].text}
    const value = { text: "é".repeat(500), when: new Date(5), floats: Float64Array.of(0.5) };
    const blob = btoa(String.fromCharCode(...bfast.encode(value)));
    const { text, when, floats } = bfast.decodeMcpResource({ contents: [{ blob }] });
    JSON.stringify([Object.keys(bfast), blob.length < 300, text === value.text, when.getTime(), [...floats]]);`;
  const globals = { TextEncoder, TextDecoder, atob, btoa };
  const result = runInNewContext(script, globals, { contextCodeGeneration: { strings: false, wasm: false } });
  expect(JSON.parse(result)).toEqual([["BfastError", "decode", "decodeMcpResource", "encode"], true, true, 5, [0.5]]);
});
