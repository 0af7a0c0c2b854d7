import { beforeAll, describe, expect, test } from "vitest";
import { buildFile } from "../support/build.ts";
import { connectOfficial, ERAS } from "../support/official.ts";
import { connectStdio } from "../support/transports.ts";

describe("examples/concurrency", () => {
  let file: string;
  beforeAll(async () => {
    file = await buildFile("examples/concurrency/tools.ts");
  });

  test.each(ERAS)("counts primes in all three modes for the official %s client", async (era) => {
    const client = await connectOfficial(era, file);
    for (const mode of ["io", "cpu", "process"]) {
      const result = await client.callTool({ name: `count_primes_${mode}`, arguments: { below: 100_000 } });
      expect(result.structuredContent).toEqual({ primes: 9592 });
    }
  });

  test.each(["cpu", "process"])("answers other calls while it counts in %s mode", async (mode) => {
    const client = connectStdio(file);
    const params = { name: `count_primes_${mode}`, arguments: { below: 1e9 }, _meta: { progressToken: 1 } };
    const { id } = client.begin("tools/call", params);
    await client.find(({ method }) => method === "notifications/progress");
    expect(await client.text("ping")).toBe("pong");
    client.cancel(id);
    client.close();
    expect(await client.server.exited).toBe(0);
    expect(client.server.stderr).toBe("");
  });
});
