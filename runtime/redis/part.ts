import type { Host } from "../transports/host.ts";
import { BusRelay } from "./bus-relay.ts";
import { relayMessages } from "./legacy-sse.ts";
import { Link, readRedisUrl } from "./link.ts";
import { ignore, Mesh } from "./mesh.ts";
import { Outbox } from "./outbox.ts";
import { holdRetries } from "./retry-holder.ts";
import { sendRetries } from "./retry-sender.ts";
import { SharedSessions } from "./sessions.ts";
import { within } from "./waiting.ts";

/** How long a start waits for a Redis that neither answers nor refuses. */
const FIRST_CONTACT_MS = 2000;

/** For the parts that build on this one. */
export const meshes = new WeakMap<Host, Mesh>();

/** The `redis` part. It comes after the parts whose methods it wraps, and before the transports. */
export async function redis(host: Host): Promise<void> {
  const { server, settings, site } = host;
  if (settings.redis === undefined) return;
  const url = readRedisUrl(settings.redis);
  const { Redis } = await import("ioredis");
  const link = new Link(host, Redis, url);
  const mesh = new Mesh(host, link);
  meshes.set(host, mesh);
  host.closers.push(() => link.close());
  host.busyChecks.push(() => mesh.isAsking);

  const outbox = new Outbox(mesh);
  const sessions = new SharedSessions(host, mesh, outbox);
  site.sessionRelay = sessions;
  server.bus.relay = new BusRelay(server.bus, mesh, outbox, sessions);
  sendRetries(host, mesh);
  holdRetries(host, mesh);
  host.openers.push(() => {
    relayMessages(host, mesh);
    // A replica should know the ended sessions before it takes requests.
    return within(FIRST_CONTACT_MS, mesh.open()).catch(ignore);
  });
}
