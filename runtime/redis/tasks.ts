import type { Job as QueuedJob, WorkerOptions } from "bullmq";
import { serveTasks } from "../tasks/methods.ts";
import { DEFAULT_TTL_MS, type Order } from "../tasks/task.ts";
import type { Host } from "../transports/host.ts";
import { ignore } from "./mesh.ts";
import { meshes } from "./part.ts";
import { TaskRecords } from "./task-records.ts";
import { RedisTasks } from "./task-store.ts";
import { TaskWorker } from "./task-worker.ts";
import { within } from "./waiting.ts";

const QUEUE = "queue";
const CLOSE_MS = 1000;
/** Above the time for which BullMQ's blocking read stays silent. */
const SILENCE_MS = 15_000;
/** A lapsed lock is routine after an outage, and `TaskWorker` deals with it. */
const LOCK_TROUBLE = /\block\b|not in the \w+ state/i;

const WORKER_OPTIONS = {
  concurrency: 1000,
  // A dead replica's jobs come up again within the lock's time and two checks.
  lockDuration: 6000,
  stalledInterval: 2000,
  // Whether a task runs again depends on its tool.
  maxStalledCount: Number.MAX_SAFE_INTEGER,
  runRetryDelay: 1000,
  autorun: false,
} satisfies Partial<WorkerOptions>;

/** The part that keeps tasks in Redis. It comes after the `tasks` and `redis` parts. */
export async function redisTasks(host: Host): Promise<void> {
  const { server, settings } = host;
  const mesh = meshes.get(host);
  if (mesh === undefined) return;
  const { link } = mesh;
  const { prefix, commands } = link;
  const { taskTtlMs = DEFAULT_TTL_MS } = settings;
  const { DelayedError, Queue, WaitingError, Worker } = await import("bullmq");
  const complain = (error: Error): void => {
    if (!LOCK_TROUBLE.test(error.message)) link.complain(error);
  };

  // The work of a task waits for Redis, however long it is away.
  const patient = link.connect({ maxRetriesPerRequest: null, socketTimeout: SILENCE_MS });
  const tasks = new TaskWorker(server, mesh, new TaskRecords(patient, prefix, taskTtlMs), taskTtlMs);
  // A version check that an outage cut short would leave the queue broken for good. The worker makes one.
  const options = { connection: commands, prefix, skipVersionCheck: true, streams: { events: { maxLen: 100 } } };
  const queue = new Queue<Order>(QUEUE, options).on("error", ignore);
  serveTasks(host, new RedisTasks(server, mesh, new TaskRecords(commands, prefix, taskTtlMs), queue, tasks), taskTtlMs);

  let looking = 0;
  const process = async (job: QueuedJob<Order>, token?: string): Promise<void> => {
    looking++;
    try {
      const delay = await tasks.look(job);
      if (delay === undefined) return;
      await (delay > 0 ? job.moveToDelayed(Date.now() + delay, token) : job.moveToWait(token));
      throw delay > 0 ? new DelayedError() : new WaitingError();
    } finally {
      looking--;
    }
  };
  const worker = new Worker<Order>(QUEUE, process, { ...WORKER_OPTIONS, connection: patient, prefix });
  worker.on("error", complain).on("failed", (_, error) => complain(error));

  host.openers.push(() => void worker.run().catch(complain));
  server.stopListeners.push(() => {
    tasks.isStopping = true;
    worker.pause(true);
  });
  host.busyChecks.push(() => tasks.held.size > 0 || (looking > 0 && commands.status === "ready"));
  host.closers.push(() => within(CLOSE_MS, worker.close()).catch(ignore));
}
