import type { Execute } from "../execute/operation.ts";
import type { Handlers, Program } from "../execute/program.ts";
import { Calls, type Guard } from "../protocol/calls.ts";
import type { EndedCall } from "../protocol/contracts.ts";
import { type Method, Server } from "../protocol/server.ts";
import type { Route } from "../transports/http/exchange.ts";
import { type Access, Site } from "../transports/http/site.ts";
import { type Flags, type FlagValues, readFlags } from "./flags.ts";
import { Lifecycle } from "./lifecycle.ts";
import type { Platform } from "./platform.ts";
import { Registry } from "./registry.ts";
import {
  BUS_RELAY,
  CONVERSATIONS,
  JOURNAL,
  type ServiceKey,
  type Services,
  TASK_STARTER,
  TRACER,
  UPDATE_FILTER,
} from "./services.ts";
import { CORE_FLAGS, type Settings } from "./settings.ts";

export type Wrap<Handler> = (next: Handler) => Handler;

/** From the outermost in: tracing, cursors, schema libraries, the user's middleware, pages, and the choice of a worker. */
const STAGES = ["trace", "cursor", "validation", "user", "paging", "placement"] as const;
export type Stage = (typeof STAGES)[number];

/** A server, as its plugins see it. What they register is composed once, so a call pays nothing for the mechanism. */
export class App {
  readonly program: Program;
  readonly handlers: Handlers;
  readonly platform: Platform;
  readonly settings: Settings;
  readonly servesHttp: boolean;
  readonly server: Server;
  readonly site: Site;
  readonly registry: Registry;
  readonly lifecycle: Lifecycle;
  private readonly services: Services;
  private readonly methods = new Map<string, Method>();
  private readonly methodWraps: [name: string, wrap: Wrap<Method>][] = [];
  private readonly routeWraps: [method: string, path: string, wrap: Wrap<Route>][] = [];
  private readonly callWraps: [stage: Stage, wrap: Wrap<Execute>][] = [];
  private readonly guards: Guard[] = [];
  private readonly observers: ((call: EndedCall) => void)[] = [];
  private readonly timingChecks: (() => boolean)[] = [];
  private composed: Calls | undefined;

  constructor(program: Program, handlers: Handlers, platform: Platform, services: Services) {
    this.program = program;
    this.handlers = handlers;
    this.platform = platform;
    this.services = services;
    this.settings = this.read(CORE_FLAGS);
    this.servesHttp = platform.servesHttp();
    this.server = new Server(program, this.settings, platform);
    this.site = new Site(this.server);
    this.registry = new Registry(this.server, handlers);
    this.lifecycle = new Lifecycle(this);
  }

  /** Starts calls. It is there once every plugin is set up. */
  get calls(): Calls {
    if (this.composed === undefined) throw new Error("No call can start while plugins are being set up.");
    return this.composed;
  }

  /** The values of these flags, from the command line, the handler's options or the environment. */
  read<Declared extends Flags>(flags: Declared): FlagValues<Declared> {
    return readFlags(flags, this.platform);
  }

  provide<Service>(key: ServiceKey<Service>, service: Service): void {
    this.services.provide(key, service);
  }

  /** A service of the plugin's `needs`. */
  get<Service>(key: ServiceKey<Service>): Service {
    return this.services.get(key);
  }

  /** A service of the plugin's `uses`. */
  find<Service>(key: ServiceKey<Service>): Service | undefined {
    return this.services.find(key);
  }

  /** Serves a JSON-RPC method. */
  method(name: string, method: Method): void {
    if (this.methods.has(name)) throw new Error(`Two plugins serve the method ${name}.`);
    this.methods.set(name, method);
  }

  /** Wraps another plugin's method, if the server has it. */
  aroundMethod(name: string, wrap: Wrap<Method>): void {
    this.methodWraps.push([name, wrap]);
  }

  /** Serves an HTTP path. */
  route(method: string, path: string, route: Route, access?: Access): void {
    this.site.add(method, path, route, access);
  }

  /** Wraps another plugin's route, if the server has it. */
  aroundRoute(method: string, path: string, wrap: Wrap<Route>): void {
    this.routeWraps.push([method, path, wrap]);
  }

  /** Wraps the run of every admitted call. */
  aroundCall(stage: Stage, wrap: Wrap<Execute>): void {
    this.callWraps.push([stage, wrap]);
  }

  guardCalls(guard: Guard): void {
    this.guards.push(guard);
  }

  /** Sees every call as it ends. A call is timed only if some observer's `wantsDuration` holds as it begins. */
  observeCalls(observer: (call: EndedCall) => void, wantsDuration: () => boolean): void {
    this.observers.push(observer);
    this.timingChecks.push(wantsDuration);
  }

  /** Ends the set-up. Only `createApp` calls it. */
  compose(): void {
    const { server, site, services, timingChecks } = this;
    for (const [name, method] of this.methods) server.addMethod(name, wrapped(method, this.methodWraps, name));
    for (const [method, path, wrap] of this.routeWraps) site.wrap(method, path, wrap);
    server.bus.connect(services.find(BUS_RELAY), services.find(UPDATE_FILTER));
    server.traceWith(services.find(TRACER));
    const journal = services.find(JOURNAL);
    this.composed = new Calls(server, {
      execute: STAGES.reduceRight((next, stage) => wrapped(next, this.callWraps, stage), executeHere),
      isTimed: journal ? () => true : timingChecks.reduce(either, () => false),
      guard: inSequence(this.guards),
      sharesTimers: this.platform.keepsState,
      observe: inSequence(this.observers),
      journal,
      conversations: services.find(CONVERSATIONS),
      startTask: services.find(TASK_STARTER),
    });
  }
}

const executeHere: Execute = (call) => {
  call.hasBegun = true;
  return call.operation.execute(call);
};

function wrapped<Handler>(handler: Handler, wraps: [string, Wrap<Handler>][], key: string): Handler {
  return wraps.reduce((next, [each, wrap]) => (each === key ? wrap(next) : next), handler);
}

function inSequence<Given>([first = () => {}, ...rest]: ((given: Given) => void)[]): (given: Given) => void {
  if (rest.length === 0) return first;
  const others = inSequence(rest);
  return (given) => {
    first(given);
    others(given);
  };
}

function either(first: () => boolean, second: () => boolean): () => boolean {
  return () => second() || first();
}
