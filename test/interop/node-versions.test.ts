// server.js runs on the oldest Node that it promises, and on the later long-term ones, under either package type.

import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { decodeMcpResource } from "../../runtime/bfast/index.ts";
import { buildFile, writeProject } from "../support/build.ts";
import { connectOver, connectStdio, TRANSPORTS } from "../support/transports.ts";
import { MODERN } from "../support/wire-client.ts";
import { NODE_20_16, NODE_22, NODE_24, NODE_26 } from "./programs.ts";

const built: Record<string, string> = {};
beforeAll(async () => {
  for (const name of ["weather", "files", "concurrency", "telemetry", "conformance"]) {
    built[name] = await buildFile(`examples/${name}/tools.ts`, name === "weather" ? { with: ["ws", "unix"] } : {});
  }
});

const NODES = Object.entries({ "20.16": NODE_20_16, 22: NODE_22, 24: NODE_24, 26: NODE_26 });

describe.each(NODES.flatMap(([version, node]) => ["commonjs", "module"].map((type) => [version, type, node])))(
  "on Node %s, as %s",
  (_, type, node) => {
    beforeAll(() => {
      for (const file of Object.values(built))
        writeFileSync(join(dirname(file), "package.json"), JSON.stringify({ type }));
    });

    test.each(TRANSPORTS)("the weather example answers over %s, and stops cleanly", async (transport) => {
      const client = await connectOver(transport, built.weather, { node });
      await client.greet(type === "module" ? MODERN : "2025-11-25");
      expect((await client.call("get_weather", { city: "Oslo" })).structuredContent.city).toBe("Oslo");
      expect(await client.server.stop()).toBe(0);
      expect(client.server.stderr).toMatch(/^(nbmcp: listening on \S+\n)?$/);
    });

    test("the files example reads a file", async () => {
      const client = connectStdio(built.files, { node, env: { FILES_ROOT: writeProject({ "a.txt": "hello" }) } });
      expect(await client.text("read_file", { path: "a.txt" })).toContain("hello");
    });

    test("the concurrency example counts primes in each mode", async () => {
      const client = connectStdio(built.concurrency, { node });
      for (const mode of ["io", "cpu", "process"])
        expect(await client.text(`count_primes_${mode}`, { below: 100 })).toBe('{"primes":25}');
      client.close();
      expect([await client.server.exited, client.server.stderr]).toEqual([0, ""]);
    });

    test("the telemetry example sends a binary result", async () => {
      expect(
        decodeMcpResource(await connectStdio(built.telemetry, { node }).call("readings", { seconds: 1 })),
      ).not.toHaveLength(0);
    });

    test("the conformance example asks a question", async () => {
      const client = await connectStdio(built.conformance, { node }).greet(MODERN, { roots: {} });
      client.answer = () => ({ roots: [{ uri: "file:///project" }] });
      expect(await client.text("test_input_required_result_list_roots")).toBe("Roots: file:///project");
    });
  },
);
