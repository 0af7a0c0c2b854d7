import { beforeAll, describe, expect, test } from "vitest";
import { buildFile } from "../support/build.ts";
import { connectOfficial, ERAS } from "../support/official.ts";
import { startHttp } from "../support/process.ts";

const targets = {};

beforeAll(async () => {
  targets.stdio = await buildFile("examples/weather/tools.ts");
  targets.http = (await startHttp(targets.stdio)).url;
});

describe.for(ERAS)("the %s official client", (era) => {
  test.for(["stdio", "http"])("lists and calls over %s", async (transport) => {
    const client = await connectOfficial(era, targets[transport]);
    expect((await client.listTools()).tools).toMatchObject([
      { name: "get_weather", inputSchema: { required: ["city"] }, annotations: { readOnlyHint: true } },
    ]);
    const call = (args) => client.callTool({ name: "get_weather", arguments: args });
    expect((await call({ city: "Oslo" })).structuredContent).toEqual({ city: "Oslo", temp: 24, units: "celsius" });
    expect((await call({ city: "Oslo", units: "fahrenheit" })).structuredContent.temp).toBe(75);
    expect(await call({ city: "Oslo", units: "kelvin" })).toMatchObject({ isError: true });
  });
});
