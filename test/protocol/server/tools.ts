// One server for the protocol's tests.

import { type ContentBlock, type Context, type Int, ProtocolError, ToolError } from "nbmcp";

export * from "./resources-and-prompts.ts";

const trace: string[] = [];

/**
 * What the other tools have noted under a label.
 * @tool
 */
export function traced(label: string): string[] {
  return trace.filter((entry) => entry.startsWith(`${label}:`)).map((entry) => entry.slice(label.length + 1));
}

/**
 * Adds two numbers.
 * @tool
 * @title Adder
 * @readOnly
 * @idempotent
 */
export function add(a: number, b: number) {
  return { sum: a + b };
}

/** @tool */
export function echo(text: string): string {
  return text;
}

/** @tool */
export function note(label: string): void {
  trace.push(`${label}:noted`);
}

/** @tool */
export function anything(value: unknown): string {
  return typeof value;
}

/** @tool */
export function big(length: Int, label = ""): string {
  if (label) trace.push(`${label}:ran`);
  return "x".repeat(length);
}

/** @tool */
export async function sleep(ms: number, text = "awake"): Promise<string> {
  await new Promise((resolve) => setTimeout(resolve, ms));
  return text;
}

/** @tool */
export function thenable(): PromiseLike<{ rows: number }> {
  const promise = Promise.resolve({ rows: 3 });
  // biome-ignore lint/suspicious/noThenProperty: query builders are thenables like this
  return { then: (resolve, reject) => promise.then(resolve, reject) };
}

/** @tool */
export function hang(label: string, { signal }: Context): Promise<string> {
  trace.push(`${label}:began`);
  return new Promise((resolve) => {
    signal.addEventListener("abort", () => {
      trace.push(`${label}:${signal.reason.name}`);
      resolve("too late");
    });
  });
}

/**
 * @tool
 * @timeout 50ms
 */
export function impatient(label: string, ctx: Context): Promise<string> {
  return hang(label, ctx);
}

/** @tool */
export function fail(how: "tool" | "protocol" | "cyclic" | "error" | "text" | "null" | "bare"): string {
  const cycle: Record<string, unknown> = {};
  cycle.self = cycle;
  throw {
    tool: new ToolError("No such city."),
    protocol: new ProtocolError(1234, "Custom", { detail: 1 }),
    cyclic: new ProtocolError(1235, "Cyclic", cycle),
    error: new Error("password=hunter2"),
    text: "just text",
    null: null,
    bare: Object.create(null),
  }[how];
}

/** @tool */
export function chatty({ progress, log }: Context): string {
  progress(1, 3, "one");
  progress(1, 3, "one again");
  progress(Number.NaN);
  progress(2);
  log.debug("detail");
  log.warning({ at: new Date(0) });
  setTimeout(() => {
    progress(3);
    log.error("after the end");
  });
  return "done";
}

/** @tool */
export function meta(ctx: Context): string {
  return String(ctx.meta.custom);
}

/** @tool */
export function media(): ContentBlock[] {
  return [
    { type: "audio", data: new Uint8Array([1, 2, 3]), mimeType: "audio/wav" },
    { type: "resource_link", uri: "note://a", name: "A", description: "The first" },
    {
      type: "text",
      text: '"audio"',
      annotations: { priority: 1, lastModified: "2026-01-01T00:00:00Z" },
      _meta: { a: 1 },
    },
  ];
}

/** @tool */
export async function interview(label: string, ctx: Context): Promise<string> {
  trace.push(`${label}:before`);
  try {
    const answer = await ctx.elicit<{ name: string; age?: Int }>("Who are you?", { key: "who" });
    if (answer.action !== "accept") return answer.action;
    trace.push(`${label}:between`);
    return `${answer.content.name} ${answer.content.age} ${await ctx.confirm(`Is ${answer.content.name} right?`)}`;
  } finally {
    trace.push(`${label}:finally`);
  }
}

/**
 * @tool
 * @timeout 300ms
 */
export function hurried(label: string, ctx: Context): Promise<string> {
  return interview(label, ctx);
}

/** @tool */
export async function erase(files: string[], ctx: Context): Promise<string> {
  files.sort();
  const answers = [];
  for (const file of files) answers.push(await ctx.confirm(`Erase ${file}?`));
  return answers.join();
}

/** @tool */
export async function together(ctx: Context): Promise<string> {
  const [sample, roots, isSure] = await Promise.all([ctx.sample("Hello?"), ctx.roots(), ctx.confirm("Sure?")]);
  return `${sample.text} ${roots[0]?.uri} ${isSure}`;
}

/** @tool */
export function race(label: string, ctx: Context): Promise<string> {
  const gaveUp = sleep(100, "gave up").finally(() => trace.push(`${label}:gave up`));
  return Promise.race([ctx.confirm("Sure?").then(String), gaveUp]);
}

/** @tool */
export async function pick(many: boolean, ctx: Context): Promise<string> {
  interface One {
    /** @schema { "type": "string", "oneOf": [{ "const": "r", "title": "Red" }], "default": "r" } */
    colour: string;
  }
  return (await (many ? ctx.elicit<{ colours: ("r" | "g")[] }>("Pick") : ctx.elicit<One>("Pick"))).action;
}

/**
 * @tool
 * @requires sampling roots
 */
export function demanding(label: string): void {
  trace.push(`${label}:ran`);
}

/** @tool */
export function abilities({ can }: Context): string {
  return [can("elicitation"), can("sampling"), can("roots")].join();
}

/** @tool */
export function announce(ctx: Context, uri?: string, list?: "tools" | "resources" | "prompts"): void {
  if (uri) ctx.resourceUpdated(uri);
  if (list) ctx.listChanged(list);
}

/** @tool */
export function routed(
  /** @header Tenant */ tenant: string,
  /** @header Shard */ shard?: Int,
  options?: { /** @header Dry */ dry: boolean },
): string {
  return `${tenant} ${shard} ${options?.dry}`;
}

/** @tool */
export function* count(to: number, failAt = -1): Generator<{ n: number }> {
  for (let n = 1; n <= to; n++) {
    if (n === failAt) throw new ToolError("The sensor broke.");
    const row = { n, secret: "undeclared" };
    yield row;
  }
}

/** @tool */
export async function* endless(label: string, size = 1): AsyncGenerator<string> {
  try {
    for (;;) {
      trace.push(`${label}:chunk`);
      yield "x".repeat(size);
      if (size === 1) await sleep(5);
    }
  } finally {
    trace.push(`${label}:finally`);
  }
}

/** @tool */
export function copy_context(ctx: Context) {
  const { log, ...rest } = ctx;
  const copy = { ...ctx };
  return {
    keys: Object.keys(rest).sort(),
    isSame: copy.log === log && copy.signal === ctx.signal && rest.progress === ctx.progress,
    hasRequest: "request" in ctx,
    frozenOwner: Object.freeze(ctx).principal?.id ?? "",
  };
}
