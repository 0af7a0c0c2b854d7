import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

/** Suites that need more than Node, or the network: each has its own npm script. */
const separate = ["install", "interop", "cluster", "embedded", "packages", "schemas", "openapi-examples", "browser"];

/** These need only Node, but run many builds, which would take `npm test` past four minutes. */
const commands = ["cli", "bundle", "client", "shipping"];

// Without isolation, test files share one loaded compiler.
const shared = {
  isolate: false,
  env: { NBMCP_BUILD_CACHE: resolve(import.meta.dirname, "node_modules/.cache") },
  setupFiles: ["test/support/setup.ts"],
  testTimeout: 60_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 15_000 } },
};

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      {
        test: {
          ...shared,
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: ["**/node_modules/**", `test/{fixtures,${[...separate, ...commands]}}/**`],
        },
      },
      { test: { ...shared, name: "commands", include: [`test/{${commands}}/*.test.ts`] } },
      ...separate.map((name) => ({ test: { ...shared, name, include: [`test/${name}/*.test.ts`] } })),
    ],
  },
});
