import { expect, test } from "vitest";
import { connectStdio } from "../support/transports.ts";
import { buildFixture } from "./fixture.ts";

const MEMBERS_BUT_LOG = `can client closeStream confirm elicit limits listChanged locals meta openUrl principal progress
  providerToken request resourceUpdated roots sample signal startTask`.split(/\s+/);

test("a Context can be spread, destructured and frozen like any object", async () => {
  const { structuredContent } = await connectStdio(await buildFixture()).call("copy_context");
  expect(structuredContent).toEqual({
    keys: MEMBERS_BUT_LOG,
    isSame: true,
    hasRequest: true,
    frozenOwner: "nbmcp:owner",
  });
});
