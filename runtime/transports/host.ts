import type { Server } from "../protocol/server.ts";
import { Site } from "./http/site.ts";
import type { Settings } from "./settings.ts";

/** What a part of a server is given to install itself in. */
export interface Host {
  readonly server: Server;
  readonly settings: Settings;
  readonly site: Site;
  /** Run in order after the `@onStart` hooks, to begin taking requests. */
  readonly openers: (() => unknown)[];
  /** Each says whether its part still owes replies. A stopping server waits until none does. */
  readonly busyChecks: (() => boolean)[];
  /** Run in reverse order when no call is left, before the `@onStop` hooks. */
  readonly closers: (() => unknown)[];
  /** Tells the operator something. */
  notice(text: string): void;
  /** Lets the requests already received finish, and exits. */
  stop(): void;
}

export type Part = (host: Host) => void | Promise<void>;

export function createHost(server: Server, settings: Settings, notice: Host["notice"], stop: Host["stop"]): Host {
  return { server, settings, site: new Site(), openers: [], busyChecks: [], closers: [], notice, stop };
}
