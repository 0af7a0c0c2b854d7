// What one run keeps for the next. It is code that will be run, so it lies in a folder that only the user can enter.
// A cache is never needed: whatever goes wrong with it, the work is done anew.

import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { crc32 } from "node:zlib";

/** Of each kind, those that were used last stay. */
const MOST_ENTRIES = { code: 20, build: 30 };
const CHECKSUM_BYTES = 4;

type Kind = keyof typeof MOST_ENTRIES;

/** Undefined if the cache is off, or its folder cannot be made or is open to others. */
function cacheFolder(): string | undefined {
  const chosen = process.env.NBMCP_BUILD_CACHE;
  if (chosen === "off") return undefined;
  try {
    const folder = join(chosen ? resolve(chosen) : usersCaches(), "nbmcp");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = statSync(folder);
    // Windows has no such modes, and a user's profile is private there.
    return !process.getuid || (uid === process.getuid() && (mode & 0o077) === 0) ? folder : undefined;
  } catch {
    return undefined;
  }
}

function usersCaches(): string {
  const given = process.env[process.platform === "win32" ? "LOCALAPPDATA" : "XDG_CACHE_HOME"];
  if (given && isAbsolute(given)) return given;
  return join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
}

/** One file of the cache. */
export class CacheEntry {
  readonly #kind: Kind;
  readonly #folder: string;
  readonly file: string;

  /** `key` is any JSON. The version and the kind of Node are added to it. */
  static for(kind: Kind, key: unknown): CacheEntry | undefined {
    const folder = cacheFolder();
    const hash = createHash("sha256").update(JSON.stringify([key, process.version, process.platform, process.arch]));
    return folder === undefined ? undefined : new CacheEntry(kind, folder, hash.digest("hex").slice(0, 32));
  }

  private constructor(kind: Kind, folder: string, name: string) {
    this.#kind = kind;
    this.#folder = folder;
    this.file = join(folder, `${kind}-${name}`);
  }

  /** Undefined if it is missing or damaged. */
  read(): Buffer | undefined {
    let content: Buffer | undefined;
    try {
      const stored = readFileSync(this.file);
      const rest = stored.subarray(CHECKSUM_BYTES);
      if (stored.readUInt32LE() === crc32(rest) && rest.length > 0) content = rest;
      utimesSync(this.file, new Date(), new Date());
    } catch {}
    return content;
  }

  /** Another process sees the old content or the new, and never a part. */
  write(content: Buffer): void {
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(content));
    const staged = `${this.file}.${randomUUID()}`;
    try {
      writeFileSync(staged, Buffer.concat([checksum, content]), { mode: 0o600 });
      renameSync(staged, this.file);
      this.#evict();
    } catch {}
  }

  /** A file that a failed write left behind goes in its turn too. */
  #evict(): void {
    const newestFirst = readdirSync(this.#folder)
      .filter((name) => name.startsWith(`${this.#kind}-`))
      .map((name) => join(this.#folder, name))
      .map((file) => ({ file, usedAt: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .sort((a, b) => b.usedAt - a.usedAt);
    for (const { file } of newestFirst.slice(MOST_ENTRIES[this.#kind])) rmSync(file, { force: true });
  }
}
