import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { newProject, run } from "../cli/project.ts";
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

/** Installs nbmcp into an empty project, builds there, and calls the server once node_modules is gone. */
export async function installsAndBuilds(source) {
  const project = newProject({
    "tools.ts": readFileSync(join(ROOT, "examples/weather/tools.ts")),
    "package.json": { type: "commonjs" },
  });
  await shell('npm install "$SOURCE" && npx --no nbmcp build tools.ts', project.folder, { env: { SOURCE: source } });
  rmSync(project.path("node_modules"), { recursive: true });
  for (const era of ERAS) {
    const client = await connectOfficial(era, project.path("dist/server.js"));
    const { structuredContent } = await client.callTool({ name: "get_weather", arguments: { city: "Oslo" } });
    expect(structuredContent).toEqual({ city: "Oslo", temp: 24, units: "celsius" });
  }
}
