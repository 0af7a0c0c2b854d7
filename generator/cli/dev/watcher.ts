import { type FSWatcher, statSync, watch } from "node:fs";
import { basename, dirname, join } from "node:path";

/** An editor's save is often several events. */
const SETTLE_MS = 10;

/** Watches files through their folders, since many editors save by putting a new file in place of the old. */
export class Watcher {
  readonly #folders = new Map<string, FSWatcher>();
  readonly #onChange: () => void;
  readonly #files = new Set<string>();
  #timer: NodeJS.Timeout | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** `readAt` is when the files were read: one that was saved since, and not yet watched, counts as a change. */
  add(files: string[], readAt: number): void {
    for (const file of files.filter((one) => !this.#files.has(one))) {
      this.#files.add(file);
      const savedAt = statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;
      if (savedAt >= readAt) this.#changed();
    }
    for (const folder of new Set(files.map(dirname))) if (!this.#folders.has(folder)) this.#watch(folder);
  }

  #watch(folder: string): void {
    if (!statSync(folder, { throwIfNoEntry: false })) return;
    // A folder that is removed and made again, as by a change of branch, needs a new watcher.
    const renew = (): void => {
      watcher.close();
      this.#folders.delete(folder);
      this.#changed();
    };
    const watcher = watch(folder, (_event, name) => {
      if (name === null || this.#files.has(join(folder, name))) this.#changed();
      else if (name === basename(folder)) renew();
    }).on("error", renew);
    this.#folders.set(folder, watcher);
  }

  #changed(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#onChange, SETTLE_MS);
  }
}
