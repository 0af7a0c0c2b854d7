import { beforeAll, describe, expect, test } from "vitest";
import { connectOfficial, ERAS, officialClient, officialHttp, officialStdio } from "../support/official.ts";
import { startHttp } from "../support/process.ts";
import { connectStdio } from "../support/transports.ts";
import { ALL_CAPABILITIES, MODERN, type WireClient } from "../support/wire-client.ts";
import { agreeable, buildFixture, newLabel, traced, untilTraced } from "./fixture.ts";

let file: string;
beforeAll(async () => {
  file = await buildFixture();
});

describe.each(["2025-11-25", MODERN])("questions in %s", (version) => {
  let client: WireClient;
  beforeAll(async () => {
    client = await connectStdio(file).greet(version, ALL_CAPABILITIES);
  });

  test("show a form compiled from the type", async () => {
    let asked: any;
    client.answer = (question) => {
      asked = question;
      return { action: "decline" };
    };
    expect(await client.text("interview", { label: newLabel() })).toBe("decline");
    expect([asked.method, asked.params]).toEqual([
      "elicitation/create",
      {
        message: "Who are you?",
        requestedSchema: {
          type: "object",
          properties: { name: { type: "string" }, age: { type: "integer" } },
          required: ["name"],
        },
      },
    ]);
  });

  test("refuse an answer that does not fit the form", async () => {
    const label = newLabel();
    client.answer = () => ({ action: "accept", content: { name: "Ada", age: 1.5 } });
    expect(await client.text("interview", { label })).toMatch(/^The answer does not fit the form: age/);
    expect(await traced(client, label)).toEqual(["before", "finally"]);
  });

  test.each([
    [{ action: "accept", content: { confirm: true } }, "true"],
    [{ action: "accept", content: { confirm: false } }, "false"],
    [{ action: "accept", content: { confirm: "true" } }, "false"],
    [{ action: "accept" }, "false"],
    [{ action: "decline", content: { confirm: true } }, "false"],
    [{ action: "cancel" }, "false"],
  ])("confirm reads %j as %s", async (answer, expected) => {
    client.answer = () => answer;
    expect(await client.text("erase", { files: ["a"] })).toBe(expected);
  });

  test("go on with a call that has changed its own arguments", async () => {
    client.answer = ({ params }) => ({ action: "accept", content: { confirm: params.message === "Erase a?" } });
    expect(await client.text("erase", { files: ["b", "a", "a"] })).toBe("true,true,false");
  });

  test.each([[{}], [{ elicitation: { url: {} }, roots: {} }]])(
    "fail clearly for a client with %j",
    async (capabilities) => {
      const unable = await connectStdio(file).greet(version, capabilities);
      const label = newLabel();
      const asking = await unable.request("tools/call", { name: "interview", arguments: { label } });
      const demanding = await unable.request("tools/call", { name: "demanding", arguments: { label } });
      if (version === MODERN) {
        expect(asking.error).toMatchObject({ code: -32021, data: { requiredCapabilities: { elicitation: {} } } });
        expect(demanding.error.data.requiredCapabilities).toEqual(
          "roots" in capabilities ? { sampling: {} } : { sampling: {}, roots: {} },
        );
      } else {
        expect(asking.result).toMatchObject({
          isError: true,
          content: [{ text: expect.stringContaining("elicitation") }],
        });
        expect(demanding.result).toMatchObject({
          isError: true,
          content: [{ text: expect.stringContaining("sampling") }],
        });
      }
      expect(await traced(unable, label)).toEqual(["before", "finally"]);
      expect(await unable.text("abilities")).toBe(`false,false,${"roots" in capabilities}`);
    },
  );

  test("reject when stdin ends, and the server exits", async () => {
    const leaving = await connectStdio(file, { args: ["--grace", "5m"] }).greet(version, ALL_CAPABILITIES);
    const asked = leaving.next();
    leaving.begin("tools/call", { name: "interview", arguments: { label: "x" } });
    await asked;
    leaving.close();
    expect(await leaving.server.exited).toBe(0);
  });
});

describe("a legacy question", () => {
  let client: WireClient;
  beforeAll(async () => {
    client = await connectStdio(file).greet("2025-11-25", ALL_CAPABILITIES);
  });
  const ask = async (name = "interview") => {
    const question = client.next(({ method }) => method === "elicitation/create");
    const call = client.begin("tools/call", { name, arguments: { label: newLabel() } });
    return { ...call, questionId: (await question).id };
  };

  test.each([
    [{ error: { code: -1, message: "User said no" } }, 'the client gave the error "User said no"'],
    [{ result: 7 }, "malformed"],
    [{ result: { action: "maybe" } }, "malformed"],
  ])("rejects on %j", async (response, reason) => {
    const { reply, questionId } = await ask();
    client.send({ id: "unknown", result: { action: "decline" } });
    client.send({ id: questionId, ...response });
    expect((await reply).result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining(reason) }] });
  });

  test("is withdrawn when its call times out", async () => {
    const { reply, questionId } = await ask("hurried");
    expect((await reply).result.content[0].text).toMatch(/timed out/);
    expect(client.notifications("notifications/cancelled").map(({ requestId }) => requestId)).toContain(questionId);
  });
});

describe("a suspended call", () => {
  let client: WireClient;
  beforeAll(async () => {
    client = await connectStdio(file).greet(MODERN, ALL_CAPABILITIES);
  });
  const ADA = { action: "accept", content: { name: "Ada" } };
  const YES = { action: "accept", content: { confirm: true } };
  const call = (name: string, args: object, more: object = {}) =>
    client.request("tools/call", { name, arguments: args, ...more });

  test("puts questions asked together in one round, and asks again for those left out", async () => {
    const first = (await call("together", {})).result;
    const keys = Object.keys(first.inputRequests);
    expect(Object.values<any>(first.inputRequests).map(({ method }) => method)).toEqual([
      "sampling/createMessage",
      "roots/list",
      "elicitation/create",
    ]);
    const inputResponses = { [keys[2]]: YES, extra: 1 };
    const second = (await call("together", {}, { requestState: first.requestState, inputResponses })).result;
    expect(Object.keys(second.inputRequests)).toEqual(keys.slice(0, 2));
    expect(second.requestState).not.toBe(first.requestState);
  });

  test("is resumed only by its own state, once, for the same call", async () => {
    const label = newLabel();
    const { requestState } = (await call("interview", { label })).result;
    const inputResponses = { who: ADA };
    for (const [name, args, state] of [
      ["interview", { label }, `${requestState}x`],
      ["interview", { label }, 7],
      ["interview", { label: "other" }, requestState],
      ["hurried", { label }, requestState],
    ] as const) {
      expect((await call(name, args, { requestState: state, inputResponses })).error.message).toMatch(
        /requestState is unknown/,
      );
    }
    for (const malformed of [{ who: 7 }, { who: { action: "maybe" } }, null]) {
      expect((await call("interview", { label }, { requestState, inputResponses: malformed })).error.code).toBe(-32602);
    }
    expect((await call("interview", { label }, { requestState, inputResponses })).result.resultType).toBe(
      "input_required",
    );
    expect((await call("interview", { label }, { requestState, inputResponses })).error.code).toBe(-32602);
    expect(await traced(client, label)).toEqual(["before", "between"]);
  });

  test("expires with its timeout, and is not run again", async () => {
    const label = newLabel();
    const { requestState } = (await call("hurried", { label })).result;
    await untilTraced(client, label, "finally");
    expect((await call("hurried", { label }, { requestState, inputResponses: { who: ADA } })).error.message).toMatch(
      /expired/,
    );
    expect(await traced(client, label)).toEqual(["before", "finally"]);
  });

  test("keeps its result if it finishes before the answer comes", async () => {
    const label = newLabel();
    const { requestState } = (await call("race", { label })).result;
    await untilTraced(client, label, "gave up");
    expect((await call("race", { label }, { requestState })).result.content[0].text).toBe("gave up");
  });

  test("takes a yes sent ahead only for that very message, and only once", async () => {
    const [key] = Object.keys((await call("erase", { files: ["a"] })).result.inputRequests);
    const ahead = { inputResponses: { [key]: YES } };
    expect((await call("erase", { files: ["a"] }, ahead)).result.content[0].text).toBe("true");
    expect((await call("erase", { files: ["b"] }, ahead)).result.resultType).toBe("input_required");
    expect((await call("erase", { files: ["a", "a"] }, ahead)).result.resultType).toBe("input_required");
  });

  test("is refused past the limit, until another ends", async () => {
    const crowded = await connectStdio(file).greet(MODERN, ALL_CAPABILITIES);
    const erase = { name: "erase", arguments: { files: ["a"] } };
    let first: any;
    for (let round = 0; round < 20; round++) {
      const results = await Promise.all(Array.from({ length: 500 }, () => crowded.result("tools/call", erase)));
      expect(results.every(({ resultType }) => resultType === "input_required")).toBe(true);
      first ??= results[0];
    }
    expect(await crowded.text("erase", erase.arguments)).toMatch(/limit of 10000 suspended calls/);
    const inputResponses = { [Object.keys(first.inputRequests)[0]]: YES };
    await crowded.result("tools/call", { ...erase, requestState: first.requestState, inputResponses });
    expect((await crowded.result("tools/call", erase)).resultType).toBe("input_required");
  });
});

describe.each(ERAS)("the official %s client", (era) => {
  test.each(["stdio", "http"])("answers questions and hears progress over %s", async (transport) => {
    const client = officialClient(era, ALL_CAPABILITIES);
    const schemas = await import("@modelcontextprotocol/sdk/types.js");
    for (const schema of [
      schemas.ElicitRequestSchema,
      schemas.CreateMessageRequestSchema,
      schemas.ListRootsRequestSchema,
    ]) {
      client.setRequestHandler(era === "modern" ? schema.shape.method.value : schema, agreeable);
    }
    await client.connect(
      transport === "stdio" ? officialStdio(era, file) : officialHttp(era, (await startHttp(file)).url),
    );
    expect((await client.callTool({ name: "interview", arguments: { label: "x" } })).content[0].text).toBe(
      "Ada 36 true",
    );
    expect((await client.callTool({ name: "together" })).content[0].text).toBe("Hi file:///project true");
    await client.listTools();
    const routed = { name: "routed", arguments: { tenant: "café ", shard: 7, options: { dry: true } } };
    expect((await client.callTool(routed)).content[0].text).toBe("café  7 true");

    const stopping = new AbortController();
    const options = { signal: stopping.signal, onprogress: () => stopping.abort() };
    const endless = { name: "endless", arguments: { label: "y" } };
    await expect(
      era === "modern" ? client.callTool(endless, options) : client.callTool(endless, undefined, options),
    ).rejects.toThrow();
    const trace = async () =>
      (await client.callTool({ name: "traced", arguments: { label: "y" } })).structuredContent.result;
    await expect.poll(trace).toContain("finally");
  });

  test("reads resources, gets prompts and completes", async () => {
    const client = await connectOfficial(era, file);
    expect(client.getInstructions()).toBe("Be brief.");
    expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(6);
    expect((await client.readResource({ uri: "bytes://logo" })).contents[0].blob).toBe("AP8=");
    expect((await client.getPrompt({ name: "review", arguments: { code: "x" } })).messages).toHaveLength(2);
    const ref = { type: "ref/prompt", name: "review" };
    expect((await client.complete({ ref, argument: { name: "tone", value: "b" } })).completion.values).toEqual([
      "blunt",
    ]);
  });
});
