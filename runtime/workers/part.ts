import type { Host } from "../transports/host.ts";
import type { Pool } from "./pool/pool.ts";

/** Sends the calls of `cpu` items to threads, and those of `process` items to child processes. */
export function workers(host: Host): void {
  const { server } = host;
  const pools = new Map<string, Pool>();
  const runHere = server.run;

  server.run = (call) => {
    const { concurrency } = call.operation;
    if (concurrency === "io") return runHere(call);
    return (
      pools.get(concurrency)?.run(call) ??
      // Loaded here, so that a server pays for tinypool only once it needs a worker.
      import("./pool/pool.ts").then(({ Pool }) => {
        const pool = pools.get(concurrency) ?? new Pool(host, concurrency);
        pools.set(concurrency, pool);
        return pool.run(call);
      })
    );
  };
  server.guards.push(({ operation }) => {
    if (operation.concurrency !== "io") pools.get(operation.concurrency)?.admit();
  });
  for (const name of ["cpu", "process"]) server.queues.set(name, () => pools.get(name)?.queueLength ?? 0);
  server.stopListeners.push(() => {
    for (const pool of pools.values()) pool.isServerStopping = true;
  });
  host.closers.push(() => Promise.all([...pools.values()].map((pool) => pool.close())));
}
