import { execFile } from "node:child_process";
import { realpathSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { buildFile, scratchFolder } from "../support/build.ts";
import { installed, NODE_22 } from "./programs.ts";

test("the MCP Inspector's command line lists and calls the weather example", async () => {
  const file = await buildFile("examples/weather/tools.ts");
  const inspect = async (...args: string[]) => {
    const command = [realpathSync(installed(".bin/mcp-inspector")), "--cli", NODE_22, file, "--method", ...args];
    const { stdout } = await promisify(execFile)(NODE_22, command, { env: { ...process.env, HOME: scratchFolder() } });
    return JSON.parse(stdout);
  };
  expect((await inspect("tools/list")).tools[0].name).toBe("get_weather");
  const result = await inspect("tools/call", "--tool-name", "get_weather", "--tool-arg", "city=Oslo");
  expect(result.structuredContent).toMatchObject({ city: "Oslo", units: "celsius" });
});
