import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { buildFile, ROOT } from "../support/build.ts";

test("the telemetry example's client decodes its tool, its resource and its stream", async () => {
  const server = await buildFile("examples/telemetry/tools.ts");
  const { stdout } = await promisify(execFile)(process.execPath, [join(ROOT, "examples/telemetry/client.js"), server]);
  expect(stdout.trimEnd().split("\n")).toEqual([
    // 70 + 8 sin(t / 300) first rounds to more than 75 at t = 205.
    "readings: 10000 rows, first alarm from the turbine at 2026-03-01T06:03:25.000Z",
    "waveform: Float64Array of 10000, RMS 0.71",
    "replay: second 0, RMS 0.71",
    "replay: second 1, RMS 0.71",
    "replay: second 2, RMS 0.71",
    "replay: 3 chunks in all",
  ]);
});
