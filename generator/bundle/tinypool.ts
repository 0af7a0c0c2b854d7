// tinypool starts its workers from files of its own, which a one-file server does not have. These patches make it
// schedule the runtime's workers instead, and mend its growth. Its version is pinned for their sake.

import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { Plugin } from "esbuild";
import { OWN_NAMESPACE, type OwnFile } from "./own-code.ts";

interface Patch {
  purpose: string;
  find: string;
  replacement: string;
}

const PATCHES: Patch[] = [
  {
    purpose: "take workers from the runtime",
    find: 'this.options.runtime === "child_process" ? new ProcessWorker() : new ThreadWorker()',
    replacement: "this.options.createWorker()",
  },
  {
    purpose: "hand tasks straight to them",
    find: "const { port1, port2 } = new MessageChannel();",
    replacement: "const port1 = worker.port, port2 = null;",
  },
  {
    // As it comes, it counts busy workers as able to take a queued task.
    purpose: "start a worker for each queued task",
    find: "while (this.workers.size < this.taskQueue.size &&",
    replacement: "while (this.pendingCapacity() < this.taskQueue.size &&",
  },
  {
    // As it comes, with no minimum of workers, nothing replaces a lost one and the queue stands still.
    purpose: "resize and refill the pool",
    find: "\tcancelPendingTasks() {",
    replacement:
      "\tresize(size) { this.#pool.options.maxThreads = size; this.#pool._ensureEnoughWorkersForTaskQueue(); } cancelPendingTasks() {",
  },
];

export function patchTinypool(source: string): string {
  return PATCHES.reduce((text, { purpose, find, replacement }) => {
    const pieces = text.split(find);
    if (pieces.length === 2) return pieces.join(replacement);
    throw new Error(
      `The installed tinypool is not the version that nbmcp depends on: the patch to ${purpose} does not match. Remove any override of its version, and install again.`,
    );
  }, source);
}

/** Only the runtime's copy is patched. A tinypool that the user's code imports is in another namespace. */
export function tinypool(): Plugin {
  return {
    name: "tinypool",
    setup(build) {
      let isPatched = false;
      const namespace = OWN_NAMESPACE;
      build.onLoad({ filter: /^node_modules\/tinypool\//, namespace }, async ({ pluginData }) => {
        // The first of its files to load is its entry, whatever that is called.
        if (isPatched) return undefined;
        isPatched = true;
        const { file } = pluginData as OwnFile;
        return { contents: patchTinypool(await readFile(file, "utf8")), resolveDir: dirname(file) };
      });
    },
  };
}
