// What a build saw of the file system, in a form that a later run can check.

import { createHash } from "node:crypto";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { pathInPackages } from "../project/packages.ts";

/** Of a path: whether it is a file, a folder or nothing; also a file's bytes; or also the names in a folder. */
type Aspect = "presence" | "content" | "listing";

export type Observation = [aspect: Aspect, path: string, state: string];

/** The functions through which the compiler and the generator read, and what each can learn. */
const READERS: [owner: object, name: string, aspect: Aspect][] = [
  [fs, "existsSync", "presence"],
  [fs, "realpathSync", "presence"],
  [fs, "statSync", "content"],
  [fs, "lstatSync", "content"],
  [fs, "readFileSync", "content"],
  [fs.promises, "readFile", "content"],
  [fs, "readdirSync", "listing"],
];

/** Two changes this close together may get one timestamp: on most file systems, and on those that count in seconds. */
const TICK_MS = 50;
const COARSE_TICK_MS = 2000;
/** The user's files are also hashed, in case their file system keeps time badly. Larger ones are data. */
const MOST_HASHED_BYTES = 2 ** 22;

export class Observer {
  readonly #began = Date.now();
  readonly #seen = new Map<string, Observation>();
  readonly #ignored: string[];
  #isLooking = false;
  #isSettled = true;

  /** Nothing is noted of the `ignored` folders. */
  constructor(ignored: string[]) {
    this.#ignored = ignored.map((folder) => folder + sep);
  }

  /** Undefined if something changed during the build, or so shortly before that a later change might not show. */
  get observations(): Observation[] | undefined {
    const all = [...this.#seen.values()];
    return this.#isSettled && stillHold(all) ? all : undefined;
  }

  /** The first sight of a path counts. */
  note(aspect: Aspect, path: string): void {
    const key = `${aspect} ${path}`;
    if (this.#isLooking || this.#seen.has(key) || this.#ignored.some((folder) => (path + sep).startsWith(folder)))
      return;
    this.#isLooking = true;
    const { state, changedAt } = look(aspect, path);
    this.#isLooking = false;
    this.#seen.set(key, [aspect, path, state]);
    if (changedAt > this.#began - (changedAt % 1000 === 0 ? COARSE_TICK_MS : TICK_MS)) this.#isSettled = false;
  }

  /** Notes all that this process reads meanwhile. It watches node:fs itself, so that no reader can be forgotten. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    const originals = READERS.map(([owner, name]) => Reflect.get(owner, name));
    for (const [at, [owner, name, aspect]] of READERS.entries()) {
      const apply = (read: () => unknown, self: unknown, args: unknown[]): unknown => {
        const path = args[0] instanceof URL ? fileURLToPath(args[0]) : args[0];
        if (typeof path === "string") this.note(aspect, resolve(path));
        return Reflect.apply(read, self, args);
      };
      Reflect.set(owner, name, new Proxy(originals[at], { apply }));
    }
    syncBuiltinESMExports();
    try {
      return await work();
    } finally {
      for (const [at, [owner, name]] of READERS.entries()) Reflect.set(owner, name, originals[at]);
      syncBuiltinESMExports();
    }
  }
}

export function stillHold(observations: Observation[]): boolean {
  return observations.every(([aspect, path, state]) => look(aspect, path).state === state);
}

/** `changedAt` is 0 where the state does not rest on time. */
function look(aspect: Aspect, path: string): { state: string; changedAt: number } {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return { state: "", changedAt: 0 };
    const real = fs.realpathSync.native(path);
    const presence = `${stats.isDirectory() ? "folder" : "file"} ${real === path ? "" : real}`;
    if (aspect === "listing" && stats.isDirectory())
      return { state: `${presence} ${hashOf(namesIn(path))}`, changedAt: stats.ctimeMs };
    if (aspect !== "content" || !stats.isFile()) return { state: presence, changedAt: 0 };
    // No program can set a file's ctime, as it can the mtime.
    const { ino, size, mtimeMs, ctimeMs } = stats;
    const hash = pathInPackages(real) || size > MOST_HASHED_BYTES ? "" : hashOf(fs.readFileSync(path));
    return { state: `${presence} ${ino} ${size} ${mtimeMs} ${ctimeMs} ${hash}`, changedAt: ctimeMs };
  } catch (error) {
    return { state: `${(error as NodeJS.ErrnoException).code}`, changedAt: 0 };
  }
}

function namesIn(folder: string): string {
  const entries = fs.readdirSync(folder, { withFileTypes: true }).map((entry) => {
    const kind = entry.isSymbolicLink() ? look("presence", join(folder, entry.name)).state : entry.isDirectory();
    return `${entry.name}\0${kind}`;
  });
  return entries.sort().join("\0");
}

function hashOf(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("base64url");
}
