import type { Context, LogLevel } from "../api/context.ts";
import { serializeAny } from "../values/index.ts";
import { wellFormedJson } from "../values/well-formed.ts";
import { confirm, elicit, type Form, openUrl, roots, sample } from "./asking.ts";
import type { Caller } from "./call.ts";
import { messageOf } from "./errors.ts";
import { toHttpRequest } from "./http-request.ts";
import type { Call } from "./operation.ts";

/** What a Context is made from: a call, or the request of a `@route`. */
export type ContextSource = Pick<
  Call,
  | "signal"
  | "locals"
  | "principal"
  | "http"
  | "clientInfo"
  | "meta"
  | "caller"
  | "reportsProgress"
  | "maxResultBytes"
  | "deadline"
  | "providerToken"
>;

type MakeMember<Member = unknown> = (call: ContextSource, forms: Form[]) => Member;

/** Methods are closures, so that a function can destructure its Context. */
const MEMBERS = new Map<PropertyKey, MakeMember>(
  Object.entries({
    signal: (call) => call.signal,
    locals: (call) => call.locals,
    limits: (call) => ({
      resultBytes: call.maxResultBytes,
      get deadline() {
        return call.deadline;
      },
    }),
    log: (call) => createLog(call.caller),
    request: (call) => call.http && toHttpRequest(call.http),
    client: (call) => call.clientInfo,
    principal: (call) => call.principal,
    meta: (call) => call.meta,
    progress: (call) => (done, total, message) => {
      call.reportsProgress = true;
      call.caller.progress(done, total, message);
    },
    // The build puts the index of the compiled form ahead of the declared parameters.
    elicit: (call, forms) =>
      ((form: number, message: string, options?: { key?: string }) =>
        elicit(call, forms[form], message, options)) as unknown as Context["elicit"],
    confirm: (call) => (message) => confirm(call, message),
    openUrl: (call) => (message, url, options) => openUrl(call, message, url, options),
    sample: (call) => (request, options) => sample(call, request, options),
    roots: (call) => (options) => roots(call, options),
    providerToken: (call) => () => providerTokenOf(call),
    can: (call) => (capability) => call.caller.can(capability),
    startTask: (call) => async () => call.caller.startTask?.(),
    closeStream: (call) => () => call.caller.closeStream?.(),
    resourceUpdated: (call) => (uri) => call.caller.announce({ uri: String(uri) }),
    listChanged: (call) => (list) => call.caller.announce({ list }),
  } satisfies { [Name in keyof Context]: MakeMember<Context[Name]> }),
);

/** The members that have been read. */
class ReadMembers {
  [name: PropertyKey]: unknown;

  /** `console.log` looks past a proxy. It is not shown the request, which has credentials. */
  [Symbol.for("nodejs.util.inspect.custom")](): object {
    const { request: _, ...shown } = this;
    return shown;
  }
}

/**
 * Makes each member when it is first read. An object with getters of its own takes several times as long to make as a
 * small call does, and one that inherits them would lose them in `{ ...ctx }`.
 */
class LazyMembers implements ProxyHandler<ReadMembers> {
  declare private readonly call: ContextSource;
  declare private readonly forms: Form[];

  constructor(call: ContextSource, forms: Form[]) {
    this.call = call;
    this.forms = forms;
  }

  get(made: ReadMembers, name: PropertyKey): unknown {
    const known = made[name];
    if (known !== undefined) return known;
    const member = MEMBERS.get(name)?.(this.call, this.forms);
    if (member !== undefined) made[name] = member;
    return member;
  }

  has(made: ReadMembers, name: PropertyKey): boolean {
    return MEMBERS.has(name) || name in made;
  }

  getOwnPropertyDescriptor(made: ReadMembers, name: PropertyKey): PropertyDescriptor | undefined {
    return Reflect.getOwnPropertyDescriptor(this.makeAll(made), name);
  }

  ownKeys(made: ReadMembers): (string | symbol)[] {
    return Reflect.ownKeys(this.makeAll(made));
  }

  preventExtensions(made: ReadMembers): boolean {
    return Reflect.preventExtensions(this.makeAll(made));
  }

  private makeAll(made: ReadMembers): ReadMembers {
    for (const name of MEMBERS.keys()) if (!(name in made)) made[name] = this.get(made, name);
    return made;
  }
}

export function createContext(call: ContextSource, forms: Form[]): Context {
  return new Proxy(new ReadMembers(), new LazyMembers(call, forms)) as unknown as Context;
}

export async function providerTokenOf(call: Pick<Call, "providerToken">): Promise<string> {
  if (call.providerToken === undefined) throw new Error("providerToken() needs a server that runs with --login.");
  return call.providerToken();
}

function createLog(caller: Caller): Context["log"] {
  return {
    debug: (data) => log(caller, "debug", data),
    info: (data) => log(caller, "info", data),
    notice: (data) => log(caller, "notice", data),
    warning: (data) => log(caller, "warning", data),
    error: (data) => log(caller, "error", data),
    critical: (data) => log(caller, "critical", data),
    alert: (data) => log(caller, "alert", data),
    emergency: (data) => log(caller, "emergency", data),
  };
}

function log(caller: Caller, level: LogLevel, data: unknown): void {
  if (caller.wantsLog(level)) caller.log(level, logJson(data));
}

/** Logging must not fail a call, whatever is logged. */
function logJson(data: unknown): string {
  try {
    return serializeAny(data instanceof Error ? messageOf(data) : (data ?? null));
  } catch (error) {
    return wellFormedJson(`This log message is not JSON: ${messageOf(error)}`);
  }
}
