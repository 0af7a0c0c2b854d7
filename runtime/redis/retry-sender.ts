// A modern retry whose call is suspended on another replica: the side that has the client.

import type { Principal } from "../api/context.ts";
import { faultFor } from "../protocol/dispatch.ts";
import type { Exchange } from "../protocol/exchange.ts";
import { Fault, INTERNAL_ERROR, invalidParams } from "../protocol/faults.ts";
import type { Host } from "../transports/host.ts";
import { type FaultData, ignore, type Mesh, unpackFault } from "./mesh.ts";
import { sleep } from "./waiting.ts";

const PULSE_MS = 1000;

export interface Retry {
  id: number;
  principal: Principal | undefined;
  isLocal: boolean;
  canSend: boolean;
}

/** Comes with a notification's text, or the reply's. */
export interface Said {
  id: number;
  /** Counts from 0, since pub/sub drops what it cannot deliver. */
  index: number;
  isReply: boolean;
  fault?: FaultData;
}

interface Relayed {
  exchange: Exchange;
  heard: number;
  finish(fault: Fault | undefined): void;
}

function broken(reason: string): Fault {
  return new Fault(INTERNAL_ERROR, `${reason} The call may have gone on, and its effects may stand.`);
}

export function sendRetries({ server, busyChecks, closers }: Host, mesh: Mesh): void {
  const { resume } = server;
  if (resume === undefined) return;
  const open = new Map<number, Relayed>();
  let lastId = 0;
  busyChecks.push(() => open.size > 0);
  closers.push(() => {
    for (const { finish } of open.values()) finish(broken("The server shut down before the call finished."));
  });

  const relay = async (exchange: Exchange, holder: string): Promise<void> => {
    const id = ++lastId;
    const finish = (fault: Fault | undefined): void => {
      if (!open.delete(id)) return;
      mesh.tell(holder, "retryLost", id).catch(ignore);
      exchange.fail(fault);
    };
    open.set(id, { exchange, heard: 0, finish });
    const { isLocal, channel, text } = exchange;
    // The call has its own principal. This one is only checked, so its claims stay here.
    const principal = exchange.principal && { id: exchange.principal.id, scopes: exchange.principal.scopes };
    const taken = mesh.ask<boolean>(holder, "retry", { id, principal, isLocal, canSend: channel.canSend }, text);
    exchange.await({ cancel: finish });
    try {
      if (!(await taken)) throw invalidParams("The replica that held this call is gone. The call was not run again.");
      for (await sleep(PULSE_MS); open.has(id); await sleep(PULSE_MS)) {
        // Whatever fails now must not look like a request that never ran.
        const isHeld = await mesh.ask<boolean>(holder, "retryPulse", id).catch(() => false);
        if (!isHeld) throw broken("The replica that held this call is gone, or cannot be reached.");
      }
    } catch (error) {
      finish(faultFor(server, error));
    }
  };

  server.resume = (exchange) => {
    const holder = mesh.holderOf(exchange.params.requestState);
    if (holder === undefined) resume(exchange);
    else relay(exchange, holder);
  };

  mesh.on<Said>("retrySaid", ({ id, index, isReply, fault }, text) => {
    const relayed = open.get(id);
    if (relayed === undefined) return;
    const { exchange, finish } = relayed;
    if (index !== relayed.heard++) {
      finish(broken("A message of this call was lost between replicas."));
    } else if (isReply) {
      open.delete(id);
      exchange.reply(text || undefined, fault && unpackFault(fault));
    } else if (!exchange.send(text)) {
      finish(broken("The client is too far behind."));
    }
  });
  mesh.on<number>("retryDrain", (id) => open.get(id)?.exchange.channel.drained());
}
