import { dirname } from "node:path";
import { makeScratch } from "../../../runtime/client/scratch.ts";
import { Builder, type BuildResult, warningsOf } from "../../build.ts";
import { BuildError } from "../../diagnostics/diagnostic.ts";
import { listing } from "../../emit/listing.ts";
import type { Model } from "../../model.ts";
import type { BuildOptions } from "../../options.ts";
import { findUp, pathInPackages } from "../../project/packages.ts";
import { countItems } from "../summary.ts";
import { note, noteDiagnostics, noteWarnings, paint } from "../terminal.ts";
import type { Versions } from "./versions.ts";
import { Watcher } from "./watcher.ts";

/** What mends a broken build may be a file that does not exist yet, or an install. No watcher would see it. */
const RETRY_MS = 2000;

interface Events {
  /** The first server is up. */
  ready(model: Model): Promise<void>;
  /** Something went wrong that no edit would mend. */
  fail(error: unknown): void;
}

/** Builds now and after each change, one build at a time. */
export class Rebuilder {
  readonly #watcher = new Watcher(() => {
    this.request();
    this.#versions.abandonStart();
  });
  readonly #resolveOptions: () => BuildOptions;
  readonly #versions: Versions;
  readonly #events: Events;
  #warm: { key: string; builder: Builder } | undefined;
  #queue = Promise.resolve();
  #isQueued = false;
  #retry: NodeJS.Timeout | undefined;
  #lastFault: string | undefined;
  /** Those of the server in use. */
  #lists: string | undefined;

  constructor(resolveOptions: () => BuildOptions, versions: Versions, events: Events) {
    this.#resolveOptions = resolveOptions;
    this.#versions = versions;
    this.#events = events;
  }

  /** When the builds asked for so far are done. */
  get settled(): Promise<void> {
    return this.#queue;
  }

  request(): void {
    if (this.#isQueued) return;
    this.#isQueued = true;
    this.#queue = this.#queue.then(async () => {
      this.#isQueued = false;
      clearTimeout(this.#retry);
      const startedAt = Date.now();
      await this.#rebuild(startedAt).catch((error) =>
        error instanceof BuildError ? this.#failed(error, startedAt) : this.#events.fail(error),
      );
    });
  }

  async #rebuild(startedAt: number): Promise<void> {
    const options = this.#resolveOptions();
    const { entry } = options;
    this.#watch([entry, findUp(dirname(entry), "package.json")], startedAt);
    const scratch = makeScratch(entry);
    const version = this.#versions.prepare(scratch);
    const built = await this.#build({ ...options, outfile: scratch.outfile, isForDev: true, runsInPlace: true }).catch(
      (error) => {
        version.kill();
        scratch.remove();
        throw error;
      },
    );
    const { model } = built;
    this.#lastFault = undefined;

    const isFirst = this.#lists === undefined;
    let lists: string | undefined;
    const status = await this.#versions.start(version, scratch, () => {
      this.#watch(built.files, startedAt);
      noteWarnings(warningsOf(built, options));
      lists = JSON.stringify(listing(model, options));
      return !isFirst && lists !== this.#lists;
    });
    if (status === "stopped" || (status !== undefined && this.#isQueued)) return;
    if (status !== undefined) return this.#keepWaiting(`The server ended (${status}) as it started.`);
    this.#lists = lists;
    note(
      `${paint("green", isFirst ? "Serving" : "Reloaded", process.stderr)} ${countItems(model)} in ${Date.now() - startedAt} ms`,
    );
    if (isFirst) await this.#events.ready(model);
  }

  async #build(options: BuildOptions): Promise<BuildResult> {
    const key = JSON.stringify([options.entry, options.tsconfig]);
    if (this.#warm?.key !== key) this.#warm = { key, builder: new Builder(options) };
    const built = await this.#warm.builder.prepare(options);
    await built.write();
    return built;
  }

  #failed(error: BuildError, startedAt: number): void {
    this.#watch(
      [...(this.#warm?.builder.files ?? []), ...error.diagnostics.map(({ place }) => place?.file)],
      startedAt,
    );
    this.#retry = setTimeout(() => this.request(), RETRY_MS);
    const fault = JSON.stringify(error.diagnostics);
    if (fault === this.#lastFault) return;
    this.#lastFault = fault;
    noteDiagnostics(error.diagnostics);
    this.#keepWaiting("The build failed.");
  }

  #keepWaiting(cause: string): void {
    const outlook = this.#lists === undefined ? "Waiting for a change." : "The last good server stays.";
    note(`${paint("red", cause, process.stderr)} ${outlook}`);
  }

  #watch(files: (string | undefined)[], readAt: number): void {
    this.#watcher.add(
      files.filter((file): file is string => !!file && !pathInPackages(file)),
      readAt,
    );
  }
}
