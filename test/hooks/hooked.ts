import { existsSync } from "node:fs";
import { inspect } from "node:util";
import { type Call, type Context, type Int, type Next, type Principal, ToolError } from "nbmcp";

interface Environment {
  /** The key of the upstream service. @minLength 8 */
  API_KEY: string;
  /** @maximum 65535 */
  DB_PORT: Int;
  PACE?: "fast" | "safe";
  VERBOSE?: boolean;
  UPSTREAM?: URL;
  REGIONS?: string[];
}

let settings: Record<string, unknown> = {};
let trail: string[] = [];
const revoked = new Set<string>();

/** @onStart */
export async function start({ PACE = "safe", UPSTREAM, ...rest }: Environment) {
  await new Promise((resolve) => setTimeout(resolve, 20));
  if (rest.API_KEY === "rejected") throw new Error("The upstream refuses the key.");
  settings = { ...rest, PACE, upstreamHost: UPSTREAM?.host };
  console.error("hook: start");
}

/** @onStart */
export function warm() {
  console.error("hook: warm");
}

/** @onStop */
export function stop() {
  console.error("hook: stop");
  if (settings.PACE === "fast") throw new Error("It did not close.");
}

/** @onStop */
export function sweep() {
  console.error("hook: sweep");
}

/** @authenticate */
export async function identify(token: string, jwt?: Principal): Promise<Principal | undefined> {
  if (jwt) return jwt.id === "banned" ? undefined : { id: `user:${jwt.id}`, scopes: [...jwt.scopes, "member"] };
  if (token === "throws") throw new Error("The directory at db.internal is down.");
  if (token.startsWith("quoted")) {
    throw Object.assign(new Error(`GET /users?key=${encodeURIComponent(token)} failed`), { sent: { token } });
  }
  if (token === "misshapen") return { id: "x", scopes: "read" as never };
  if (token === "impostor") return { id: "nbmcp:owner", scopes: [] };
  if (token === "key-brief") return { id: "brief", scopes: [], claims: { exp: Date.now() / 1000 + 0.3 } };
  return token.startsWith("key-") && !revoked.has(token) ? { id: token.slice(4), scopes: ["read"] } : undefined;
}

/** @middleware */
export async function outer(call: Call, next: Next) {
  if (call.name === "take_trail") return next();
  trail.push(`outer ${call.kind} ${call.name}${call.uri ? ` ${call.uri}` : ""}`);
  call.locals.tenant = `tenant of ${call.principal?.id}`;
  try {
    await next();
  } finally {
    trail.push("outer done");
  }
}

/** @middleware */
export async function inner(call: Call, next: Next) {
  const replace = (text: string) => ({ content: [{ type: "text", text }] });
  switch (call.meta.middleware) {
    case "deny":
      throw new ToolError("Not today.");
    case "answer":
      return replace("from the cache");
    case "forget":
      return undefined;
    case "garble":
      return { content: null };
    case "recover":
      return next().catch((error) => replace(`recovered from ${error.message}`));
    case "stamp":
      return { ...(await next()), _meta: { stamp: call.arguments } };
    case "edit": {
      const result = await next();
      (result.content as { text: string }[])[0].text = "edited";
      return;
    }
    case "set":
      return Object.assign(await next(), { structuredContent: { twice: 0 } });
    case "flag": {
      const result = await next();
      delete result.structuredContent;
      result.isError = true;
      return result;
    }
    case "replace": {
      const result = await next();
      delete result.structuredContent;
      result.structuredContent = { twice: 0 };
      return result;
    }
    case "define":
      return Object.defineProperty(await next(), "content", { value: replace("defined").content });
    case "add":
      return Object.assign(await next(), { _meta: { seen: true } });
    case "clone":
      return structuredClone(await next());
    case "print":
      return replace(inspect(await next(), { breakLength: Infinity }));
    case "copy call":
      return replace(`${Object.keys({ ...call })} ${{ ...call }.signal.aborted}`);
    default:
      if (call.name !== "take_trail") trail.push("inner");
      return next();
  }
}

/** @tool */
export function take_trail() {
  const taken = trail;
  trail = [];
  return { trail: taken };
}

/** @tool */
export function configuration(): unknown {
  return settings;
}

/** @tool */
export function whoami(context: Context) {
  const { principal, locals } = context;
  return { id: principal?.id ?? null, scopes: [...(principal?.scopes ?? [])], tenant: String(locals.tenant) };
}

/** @tool */
export function revoke(token: string) {
  revoked.add(token);
}

/** @tool */
export function double(n: number) {
  trail.push("body");
  if (n < 0) throw new Error("a negative number");
  return { twice: n * 2 };
}

/** @tool */
export async function* count(to: Int) {
  for (let n = 1; n <= to; n++) {
    trail.push(`chunk ${n}`);
    yield n;
  }
}

/** @tool @concurrency cpu */
export function on_thread(context: Context) {
  return { id: context.principal?.id, port: Number(settings.DB_PORT) };
}

/** @tool @concurrency process */
export function in_process(context: Context) {
  return on_thread(context);
}

/** @tool @concurrency cpu */
export function hog(gate: string) {
  while (!existsSync(gate)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
}

/** @tool */
export async function linger() {
  console.error("call: begun");
  await new Promise((resolve) => process.once("SIGTERM", () => setTimeout(resolve, 20)));
  console.error("call: done");
  return "finished";
}

/** @resource doc://{name} */
export function page(name: string) {
  trail.push("body");
  return `page ${name}`;
}

/** @prompt */
export function greet(name: string) {
  trail.push("body");
  return `Greet ${name}.`;
}

/** @complete greet.name */
export function names(typed: string) {
  trail.push("body");
  return [`${typed}da`];
}
