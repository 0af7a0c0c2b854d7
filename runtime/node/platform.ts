import type { Environment } from "../protocol/contracts.ts";
import type { MemoryProbe } from "../protocol/memory.ts";
import { builtin } from "./builtin.ts";
import { notice, report } from "./report.ts";

const OLD_SPACE_FLAG = /--max[-_]old[-_]space[-_]size=(\d+)/g;
/** Read before the user's module can change it. */
const nodeOptions = `${process.env.NODE_OPTIONS} ${process.execArgv}`;

const memory: MemoryProbe = {
  heapLimit() {
    // V8's figure includes the young generation, which keeps nothing for long and is much of a small heap.
    const megabytes = Number([...nodeOptions.matchAll(OLD_SPACE_FLAG)].at(-1)?.[1]) || Infinity;
    return Math.min(builtin("node:v8").getHeapStatistics().heap_size_limit, megabytes * 2 ** 20);
  },
  heapUsed: () => builtin("node:v8").getHeapStatistics().used_heap_size,
  systemLimit: () => Math.min(builtin("node:os").totalmem(), process.constrainedMemory?.() || Infinity),
};

/** What is the same for every server on Node, whoever owns the process. */
export const NODE_PLATFORM = {
  keepsState: true,
  variables: process.env,
  notice,
  report,
  // The first use of `performance` takes a millisecond to load it.
  now: () => process.uptime() * 1000,
  sha256: (text) => builtin("node:crypto").createHash("sha256").update(text).digest("hex"),
  memory,
} satisfies Environment & Record<string, unknown>;
