import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { run } from "../cli/project.ts";
import { ROOT } from "../support/build.ts";
import { connectOfficial, ERAS } from "../support/official.ts";

export const SLOW = 300_000;

/** Runs lines of shell, which must succeed unless `code` says otherwise. Returns all that they print. */
export async function shell(script, cwd, { code = 0, env = {}, input = "" } = {}) {
  const npm = { npm_config_audit: "false", npm_config_fund: "false", npm_config_prefer_offline: "true" };
  const result = await run("bash", ["-ec", script], { cwd, input, env: { ...npm, ...env } });
  const output = result.stderr + result.stdout;
  expect(result.code, `${script}\n${output}`).toBe(code);
  return output;
}

/** Builds the weather example with the nbmcp that a project has installed, and calls it once node_modules is gone. */
export async function buildsAndStandsAlone(project) {
  project.write({ "tools.ts": readFileSync(join(ROOT, "examples/weather/tools.ts")) });
  await shell("npx --no nbmcp build tools.ts", project.folder);
  rmSync(project.path("node_modules"), { recursive: true });
  for (const era of ERAS) {
    const client = await connectOfficial(era, project.path("dist/server.js"));
    const { structuredContent } = await client.callTool({ name: "get_weather", arguments: { city: "Oslo" } });
    expect(structuredContent).toEqual({ city: "Oslo", temp: 24, units: "celsius" });
  }
}
