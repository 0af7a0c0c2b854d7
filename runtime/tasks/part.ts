import type { JsonRecord } from "../execute/call.ts";
import type { Method } from "../protocol/server.ts";
import type { Host } from "../transports/host.ts";
import { MemoryTasks } from "./memory.ts";
import { lacksTasks, serveTasks } from "./methods.ts";
import { DEFAULT_TTL_MS, declaresTasks, TASKS_EXTENSION } from "./task.ts";

/** The `tasks` part. With `--redis`, a later part brings the store. */
export function tasks(host: Host): void {
  const { server, settings } = host;
  const { redis, taskTtlMs = DEFAULT_TTL_MS } = settings;
  server.capabilities.extensions = { [TASKS_EXTENSION]: {} };
  if (redis === undefined) serveTasks(host, new MemoryTasks(server, taskTtlMs), taskTtlMs);

  // No task is accepted for notifications, so clients poll. The extension still demands this refusal.
  const listen = server.modernMethods.get("subscriptions/listen") as Method;
  server.handle("subscriptions/listen", (exchange) => {
    const filter = exchange.params.notifications as JsonRecord | undefined;
    if (filter?.taskIds !== undefined && !declaresTasks(exchange)) throw lacksTasks("Listening to tasks");
    listen(exchange);
  });
}
