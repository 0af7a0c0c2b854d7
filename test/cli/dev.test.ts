import { readdirSync, renameSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { exchange, rpc } from "../support/http.ts";
import { connectOfficial, ERAS } from "../support/official.ts";
import { ServerProcess } from "../support/process.ts";
import { connectHttp, connectSse, connectStdio, connectUnix, connectWebSocket } from "../support/transports.ts";
import { ALL_CAPABILITIES, MODERN } from "../support/wire-client.ts";
import { devOf, newProject } from "./project.ts";

const LEGACY = "2025-11-25";
const YES = { action: "accept", content: { confirm: true } };

const TOOLS = `
  import { existsSync } from "node:fs";
  import { setTimeout } from "node:timers/promises";
  import type { Context } from "nbmcp";
  import { word } from "./lib/word.ts";

  /** @tool */
  export const say = (): string => word;
  /** @tool */
  export const pid = (): string => String(process.pid);
  /** @tool */
  export function quit(): Promise<void> { return new Promise(() => setImmediate(() => process.exit(3))); }
  /** @tool */
  export async function wait(file: string, context: Context): Promise<string> {
    context.progress(1);
    while (!existsSync(file)) await setTimeout(10, 0, { signal: context.signal });
    return word;
  }
  /** @tool */
  export async function ask(context: Context): Promise<string> {
    return (await context.confirm("Sure?")) ? word : "no";
  }
  /** @tool */
  export function touch(context: Context): void { context.resourceUpdated("note://a"); }
  /** @tool
   * @task required */
  export const job = (file: string, context: Context): Promise<string> => wait(file, context);
  /** @tool
   * @concurrency cpu */
  export const apart = (): string => word;
  /** @resource note://a */
  export const note = "a";`;
const MORE_TOOLS = `${TOOLS}\n/** @tool */\nexport const added = (): string => "added";`;

const wordFile = (word) => ({ "lib/word.ts": `export const word: string = "${word}";` });

function devProject(flags = []) {
  const project = newProject({ "tools.ts": TOOLS, ...wordFile("one") });
  const temporary = newProject();
  const launch = devOf(project.path("tools.ts"), flags, {
    env: { TMPDIR: temporary.folder },
  });
  return { project, temporary, launch };
}

function isAlive(pid) {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

const says = (client, word) => expect.poll(() => client.text("say")).toBe(word);

/** Opens a call and a question on each client, edits the code, and sees them finish on the old. */
async function survivesAnEdit(project, clients) {
  const oldPid = await clients[0].text("pid");
  const open = [];
  for (const client of clients) {
    if (client.version === MODERN) {
      client.begin("subscriptions/listen", {
        notifications: { toolsListChanged: true, resourceSubscriptions: ["note://a"] },
      });
      await client.find(({ method }) => method === "notifications/subscriptions/acknowledged");
    } else await client.result("resources/subscribe", { uri: "note://a" });
    const begin = async (file) => {
      const call = client.begin("tools/call", {
        name: "wait",
        arguments: { file: project.path(file) },
        _meta: { progressToken: file },
      });
      await client.find(({ params }) => params?.progressToken === file);
      return call;
    };
    const [waiting, abandoned] = [await begin("go"), await begin("never")];
    const [asked, answer] = [deferred(), deferred()];
    client.answer = () => asked.resolve() ?? answer.promise;
    open.push({ client, waiting, abandoned, answer, asking: client.text("ask") });
    await asked.promise;
  }

  project.write({ ...wordFile("two"), "tools.ts": MORE_TOOLS });
  for (const { client } of open) {
    await client.find(({ method }) => method === "notifications/tools/list_changed");
    await says(client, "two");
    expect(await client.text("added")).toBe("added");
  }
  project.write({ go: "" });
  for (const { client, waiting, abandoned, answer, asking } of open) {
    expect((await waiting.reply).result.content[0].text).toBe("one");
    answer.resolve(YES);
    expect(await asking).toBe("one");
    await client.cancel(abandoned.id);
  }
  await expect.poll(() => isAlive(oldPid)).toBe(false);

  for (const { client } of open) {
    // What the client set up with the old server holds for the new one, and it heard nothing of the move.
    expect(await client.text("ask")).toBe("two");
    await client.call("touch");
    await client.find(({ method }) => method === "notifications/resources/updated");
    expect(client.notifications("notifications/subscriptions/acknowledged")).toHaveLength(
      client.version === MODERN ? 1 : 0,
    );
    const replies = client.received.filter(({ method }) => !method).map(({ id }) => id);
    expect(replies.filter((id, index) => typeof id !== "number" || replies.indexOf(id) !== index)).toEqual([]);
  }
}

function deferred() {
  let resolve: any;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

describe("on stdio", () => {
  const { project, temporary, launch } = devProject();
  let client: any;

  test("a client waits out a first build that fails", async () => {
    project.write({ "lib/word.ts": "export const word = ;" });
    client = connectStdio(...launch);
    const greeted = client.greet(LEGACY, ALL_CAPABILITIES);
    await client.server.waitForStderr(/word\.ts:1:21 error.*Waiting for a change/s);
    project.write(wordFile("one"));
    await greeted;
    expect(await client.text("say")).toBe("one");
  });

  test("the connection survives an edit", () => survivesAnEdit(project, [client]));

  test.for([
    ["does not compile", 'import "./absent.ts";', /NB511.*The last good server stays/s],
    [
      "throws as it loads",
      'throw new Error("No database.");',
      /No database\..*word\.ts:1.*The last good server stays/s,
    ],
    ["hangs as it loads", 'console.error("spinning"); for (;;);', /spinning/],
  ])("the last good server stays when an edit %s", async ([, code, report]) => {
    project.write({ "lib/word.ts": `${code} export const word = "broken";` });
    await client.server.waitForStderr(report);
    expect(await client.text("say")).toBe("two");
  });

  test("a save by renaming is seen, and announces no list that is unchanged", async () => {
    const announced = client.notifications("notifications/tools/list_changed").length;
    project.write({ "lib/next": wordFile("three")["lib/word.ts"] });
    renameSync(project.path("lib/next"), project.path("lib/word.ts"));
    await says(client, "three");
    expect(client.notifications("notifications/tools/list_changed")).toHaveLength(announced);
  });

  test("a server that ends fails its call, and comes back for the next", async () => {
    await expect(client.call("quit")).rejects.toMatchObject({ code: -32603 });
    expect(await client.text("ask")).toBe("three");
  });

  test("the end of stdin ends everything, after the last reply", async () => {
    const last = client.text("pid");
    client.close();
    expect(await client.server.exited).toBe(0);
    expect(isAlive(await last)).toBe(false);
    expect(readdirSync(temporary.folder)).toEqual([]);
  });
});

describe("on HTTP and a Unix socket", () => {
  const socket = newProject().path("s");
  const { project, launch } = devProject([
    "--with",
    "ws,unix",
    "--http",
    "0",
    "--unix",
    socket,
    "--allow-host",
    "dev.example",
  ]);
  let server: any;
  let origin: any;

  test("clients of both eras survive an edit", async () => {
    server = new ServerProcess(...launch);
    [, origin] = await server.waitForStderr(/listening on (http:\/\/127\.0\.0\.1:\d+)\/mcp\nlistening on/);
    expect(statSync(socket).mode & 0o777).toBe(0o600);
    await survivesAnEdit(project, [
      await connectHttp(`${origin}/mcp`).greet(LEGACY, ALL_CAPABILITIES),
      await connectHttp(`${origin}/mcp`).greet(MODERN, ALL_CAPABILITIES),
      await (await connectUnix(socket)).greet(MODERN, ALL_CAPABILITIES),
    ]);
  });

  test("a task stays with the code that began it, and workers run the new", async () => {
    const client = await connectHttp(`${origin}/mcp`).greet(MODERN, {
      extensions: { "io.modelcontextprotocol/tasks": {} },
    });
    const { taskId } = await client.call("job", { file: project.path("finish") });
    project.write(wordFile("three"));
    await says(client, "three");
    expect(await client.text("apart")).toBe("three");
    project.write({ finish: "" });
    await expect.poll(async () => (await client.result("tasks/get", { taskId })).result?.content[0].text).toBe("two");
  });

  test("the official clients stay connected, and see a new tool from a new import", async () => {
    const clients = await Promise.all(ERAS.map((era) => connectOfficial(era, `${origin}/mcp`)));
    project.write({
      "lib/extra.ts": '/** @tool */\nexport const extra = (): string => "extra";',
      "tools.ts": `${MORE_TOOLS}\nexport * from "./lib/extra.ts";`,
    });
    for (const client of clients) {
      await expect.poll(async () => (await client.listTools()).tools.map(({ name }) => name)).toContain("extra");
      expect((await client.callTool({ name: "extra", arguments: {} })).content[0].text).toBe("extra");
      await client.close();
    }
  });

  test("a client that is connected sees the first prompt", async () => {
    const client = await connectOfficial("modern", `${origin}/mcp`);
    project.write({ "tools.ts": `${MORE_TOOLS}\n/** @prompt */\nexport const first = "Hello";` });
    await expect.poll(async () => (await client.listPrompts()).prompts).toMatchObject([{ name: "first" }]);
    await client.close();
  });

  test("WebSocket, the 2024 transport and long bodies pass through", async () => {
    expect(await (await connectWebSocket(origin)).text("say")).toBe("three");
    expect(await (await connectSse(origin)).text("say")).toBe("three");
    const { json } = await exchange(`${origin}/mcp`, {
      body: rpc("tools/call", { name: "say", _meta: { pad: "x".repeat(3e6) } }),
    });
    expect(json.result.content[0].text).toBe("three");
  });

  test("the server's Host and Origin checks still decide", async () => {
    const statusWith = async (headers) => (await exchange(`${origin}/mcp`, { headers, body: rpc("ping") })).status;
    expect(await statusWith({ Host: "dev.example" })).toBe(200);
    expect(await statusWith({ Host: "other.example" })).toBe(403);
    expect(await statusWith({ Origin: "https://other.example" })).toBe(403);
    await expect(connectWebSocket(origin, { Origin: "https://other.example" })).rejects.toThrow("403");
  });

  test("no server outlives a dev that is killed", async () => {
    const pid = await connectHttp(`${origin}/mcp`).text("pid");
    await server.stop("SIGKILL");
    await expect.poll(() => isAlive(pid)).toBe(false);
  });
});

test("an address open to the network is not served without authentication", async () => {
  const server = new ServerProcess(...devProject(["--http", "0.0.0.0:0"]).launch);
  await server.waitForStderr(/--allow-anonymous.*Waiting for a change/s);
  expect(server.stderr).not.toContain("listening");
  expect(await server.stop()).toBe(0);
});

test("the parts that dev builds apart work as one server", async () => {
  const source = `import { ToolError } from "nbmcp";
    /** @tool */
    export function refuse(): string { throw new ToolError("Not today."); }
    /** @tool */
    export function crash(): string {
      throw new Error("a fault");
    }
    // These names are the runtime's too.
    const Map = 'import { a } from "b";';
    /** @tool */
    export const pasted = (text = "a\\u2028export function b\\u2029export {c};\\u2028") => text;
    /** @tool Says require("ajv/x") and import("nbmcp:generated/user.js"). */
    export const mail = (/** @format email */ to: string) => to + Map.length;`;
  const project = newProject({ "tools.ts": source });
  const client = await connectStdio(...devOf(project.path("tools.ts"), []), { version: MODERN });
  expect(await client.text("refuse")).toBe("Not today.");
  expect(await client.text("mail", { to: "ada@example.com" })).toBe("ada@example.com22");
  expect(await client.text("mail", { to: "ada" })).toContain("email");
  const { tools } = await client.result("tools/list");
  expect(JSON.stringify(tools)).toContain("a\u2028export function b\u2029export {c};\u2028");
  await client.text("crash");
  await expect
    .poll(() => client.server.stderr)
    .toMatch(/at crash \(tools\.ts:6:13\)\n.*nbmcp:generated\/handlers\.js:/);

  project.write({ "tools.ts": `${source}\nthrow new Error("as it loads");` });
  await expect.poll(() => client.server.stderr).toMatch(/as it loads\n.*tools\.ts:14:7\)\n +at __init \(.*server\.js:/);
  project.write({ "tools.ts": `${source}\nimport { Missing } from "nbmcp"; console.error(Missing);` });
  await expect.poll(() => client.server.stderr).toContain("The build failed.");
  project.write({ "tools.ts": `${source}\n/** @tool */ export const day = (at: Date) => String(at.getUTCDate());` });
  await expect.poll(() => client.text("day", { at: "2027-01-05T00:00:00Z" }).catch(String)).toBe("5");
});
