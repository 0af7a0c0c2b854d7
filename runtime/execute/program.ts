// What the generated modules hand to the runtime.

import type { Context, Principal } from "../api/context.ts";
import type { Authenticate, CallKind, Middleware, Visible } from "../api/hooks.ts";
import type { UriPart } from "../values/uri.ts";
import type { JsonRecord } from "./call.ts";
import type { ContextSource } from "./context.ts";
import type { RequestSource } from "./http-request.ts";
import type { Call, OperationSpec } from "./operation.ts";

export type ListName = "tools" | "resources" | "resourceTemplates" | "prompts";

export interface List {
  /** The JSON text of the items, as the newest revision has them. A long one is inflated when it is first read. */
  readonly text: string;
  /** What each item needs of the caller. Absent if no item needs anything. */
  scopes?: string[][];
  /** The toolsets of each item. Absent if no item has any. */
  readonly toolsets?: string[][];
  /** The names of the `@pinned` tools. */
  pinned?: string[];
}

export interface ResourceAddress {
  name: string;
  uri: string;
  template?: UriPart[];
}

/** A tool's MCP App. */
export interface ViewSpec {
  tool: string;
  uri: string;
  /** The pieces of its document. */
  html: string[];
  meta: JsonRecord;
}

export interface AuthenticateHook {
  run(token: string | undefined, jwt: Principal | undefined, http: RequestSource): ReturnType<Authenticate>;
  /** Whether it also decides on requests that have no bearer token. */
  isTokenOptional?: boolean;
}

/** A `@route` function. */
export interface RouteSpec {
  method: string;
  path: string;
  /** Present if the path has variables. */
  template?: UriPart[];
  isAnonymous?: boolean;
  scopes?: string[];
  timeoutMs?: number;
  run(request: Request, variables: JsonRecord, source: ContextSource): unknown;
}

/** The kinds of call of which each item has its own operation. */
export type OperationKind = Exclude<CallKind, "list">;

export interface Makers {
  get(key: string): (() => OperationSpec) | undefined;
}

/** The part of a server that holds user code. */
export interface Handlers {
  /** By key. Each is made on first use, so that start-up does not grow with their number. */
  operations: Record<OperationKind, Makers>;
  onStart: ((configuration: Record<string, unknown>) => unknown)[];
  onStop: (() => unknown)[];
  middleware: Middleware[];
  /** Present if some middleware takes a Context. */
  createContext?(call: Call): Context;
  visible?: Visible[];
  /** The `@list` function of each template that has one, by the template's name. */
  listers?: [template: string, list: (call: Call) => unknown][];
  authenticate: AuthenticateHook | undefined;
  routes: RouteSpec[];
}

/** A property of the configuration that has `@flag` or `@positional`. */
export interface OwnOption {
  property: string;
  /** Without its dashes. */
  flag?: string;
  isPositional?: boolean;
  /** Its name among a handler's options. */
  option: string;
  /** A list's flag may be repeated. Commas part its items, unless those are JSON. */
  kind: "value" | "switch" | "list" | "jsonList";
  /** For `--help`: how a positional argument is shown in the usage line, and its own line. */
  usage?: string;
  row: [name: string, help: string];
}

/** By property, as JSON that is not checked yet. They win over the environment. */
export type OwnValues = ReadonlyMap<string, unknown>;

export interface OwnCommandLine {
  options: OwnOption[];
  /** Absent where there is no command line. `rest` has the built-in flags and the unknown ones, with their values. */
  take?(args: string[], takesValue: (flag: string) => boolean): { values: OwnValues; rest: string[] };
}

/** The part of a server that is known without running user code. */
export interface Program {
  name: string;
  version: string;
  instructions: string | undefined;
  /** The rest of MCP's `Implementation`: `title`, `icons` and `websiteUrl`. */
  details: JsonRecord;
  /** The flags of the `--with` parts that this build lacks, each with its part. */
  absentFlags: Record<string, string>;
  /** Every scope that an item needs. */
  scopes: string[];
  lists: Record<ListName, List>;
  resources: ResourceAddress[];
  views?: ViewSpec[];
  /** For `--help`: the environment variables that `@onStart` functions declare. */
  variables: [name: string, help: string][];
  commandLine?: OwnCommandLine;
  /** Gives the argument of each `@onStart` function, in order, or throws a `StartError`. */
  configure(environment: JsonRecord, given?: OwnValues): JsonRecord[] | Promise<JsonRecord[]>;
  load(): Promise<Handlers>;
}
