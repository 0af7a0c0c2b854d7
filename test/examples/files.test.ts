import { beforeAll, describe, expect, test } from "vitest";
import { newProject } from "../cli/project.ts";
import { buildFile } from "../support/build.ts";
import { connectOfficial, ERAS } from "../support/official.ts";
import { runToExit, startHttp } from "../support/process.ts";

const disk = newProject({
  "served/a.txt": "\uFEFFalpha\r\nNeedle one\r\nomega\r\n",
  "served/..dots": "a name, not a way up",
  "served/sub/b.md": "needle (two)",
  "served/sub/image.png": Buffer.from("needle\0"),
  "served-too/secret.txt": "needle outside",
});
disk.link("served/door", "../served-too").link("served/window", "../served-too/secret.txt");
disk.link("served/loop", ".").link("served/dangling", "../absent").link("root", "served");

const env = { FILES_ROOT: disk.path("root") };
const targets = {};

beforeAll(async () => {
  targets.stdio = await buildFile("examples/files/tools.ts");
  targets.http = (await startHttp(targets.stdio, { env })).url;
});

describe.for(ERAS.flatMap((era) => ["stdio", "http"].map((transport) => [era, transport])))(
  "the %s official client over %s",
  ([era, transport]) => {
    let call: any;
    beforeAll(async () => {
      const client = await connectOfficial(era, targets[transport], { env });
      await client.listTools();
      call = (name, args) => client.callTool({ name, arguments: args });
    });

    test("lists what is inside", async () => {
      expect((await call("list_files", {})).structuredContent).toEqual({
        entries: [
          { name: "..dots", kind: "file", bytes: 20 },
          { name: "a.txt", kind: "file", bytes: 29 },
          { name: "loop", kind: "folder" },
          { name: "sub", kind: "folder" },
        ],
        more: false,
      });
    });

    test("reads text, whole or in part", async () => {
      const read = async (args) => (await call("read_file", args)).content[0].text;
      expect(await read({ path: "loop/sub/../a.txt" })).toBe("alpha\nNeedle one\nomega");
      expect(await read({ path: "a.txt", from: 2, lines: 1 })).toBe("Needle one\n[3 lines in all. The next is 3.]");
      expect(await read({ path: "..dots" })).toBe("a name, not a way up");
      expect(await read({ path: "sub/image.png" })).toBe("That file is not UTF-8 text.");
    });

    test("searches for plain text", async () => {
      const search = async (args) => (await call("search_files", args)).structuredContent;
      const matches = [
        { path: "a.txt", line: 2, text: "Needle one" },
        { path: "sub/b.md", line: 1, text: "needle (two)" },
      ];
      expect(await search({ text: "needle" })).toEqual({ matches, more: false });
      expect(await search({ text: "needle", limit: 1 })).toEqual({ matches: [matches[0]], more: true });
      expect(await search({ text: "(t", path: "sub/b.md" })).toEqual({ matches: [matches[1]], more: false });
    });

    test("finds no way out, and cannot tell what is outside from what is missing", async () => {
      const ways = [
        "..",
        "../served-too/secret.txt",
        disk.path("served-too"),
        "door",
        "door/secret.txt",
        "window",
        "dangling",
        "a\0",
        "absent",
      ];
      for (const path of ways) {
        const refusal = { isError: true, content: [{ text: `There is no "${path}" in the served folder.` }] };
        expect(await call("list_files", { path })).toMatchObject(refusal);
        expect(await call("read_file", { path })).toMatchObject(refusal);
        expect(await call("search_files", { path, text: "needle" })).toMatchObject(refusal);
      }
    });
  },
);

test("it does not start without being told its folder", async () => {
  expect(await runToExit(targets.stdio)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("FILES_ROOT is not set"),
  });
});
