import { once } from "node:events";
import { expect, test } from "vitest";
import { buildSource } from "../support/build.ts";
import { open } from "../support/http.ts";
import { startHttp } from "../support/process.ts";

// The module makes the server's clock run a thousand times as fast.
const SOURCE = `
const { setInterval: every } = globalThis;
globalThis.setInterval = ((action: () => void, ms: number) => every(action, ms === 15_000 ? 15 : ms)) as any;
/** @tool */
export function nothing(): void {}
`;

test.each(["/sse", "/events"])("an idle stream of %s gets a comment every 15 s", async (path) => {
  const server = await startHttp(await buildSource(SOURCE));
  const response = await open(server.origin + path);
  expect(response.headers["x-accel-buffering"]).toBe("no");
  let text = "";
  while (text.split(": keep-alive\n\n").length < 3) text += await once(response, "data");
  expect(text).toMatch(/^event: \w+\ndata: .*\n\n(: keep-alive\n\n)+$/);
});
