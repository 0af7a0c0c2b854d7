import type { Scratch } from "../../../runtime/client/scratch.ts";
import { note } from "../terminal.ts";
import type { Message } from "./messages.ts";
import { type Launch, Version } from "./version.ts";

/** The newest good server, and the older ones that are still finishing something. */
export class Versions {
  /** Each moves what its client has set up over to the new version. */
  readonly followers = new Set<(version: Version) => Promise<void>>();
  readonly #running = new Set<Version>();
  readonly #launch: (file: string) => Launch;
  #current: Version | undefined;
  #starting: Version | undefined;
  /** The build of a server that ended by itself, kept to start it again on the next request. */
  #crashed: Scratch | undefined;
  #waiting: (() => void)[] = [];
  #isStopping = false;

  constructor(launch: (file: string) => Launch) {
    this.#launch = launch;
  }

  /** Starts the process for a build that is not written yet. It is then given to `start`, or killed. */
  prepare(scratch: Scratch): Version {
    return new Version(this.#launch(scratch.outfile));
  }

  /**
   * Makes a build the current one. If it does not come up, nothing changes and its exit status is returned.
   * `compareLists` says whether it offers other things. It is called while the server loads.
   */
  async start(version: Version, scratch: Scratch, compareLists: () => boolean): Promise<number | string | undefined> {
    if (this.#isStopping) {
      version.kill();
      return "stopped";
    }
    version.load();
    const listsChanged = compareLists();
    this.#running.add(version);
    void version.exited.then((status) => this.#ended(version, scratch, status));
    this.#starting = version;
    const isUp = await version.started;
    this.#starting = undefined;
    if (!isUp) return version.exited;

    const previous = this.#current;
    this.#current = version;
    this.#crashed?.remove();
    this.#crashed = undefined;
    const followed = Promise.all([...this.followers].map((follow) => follow(version)));
    for (const resume of this.#waiting.splice(0)) resume();
    await followed;
    if (listsChanged) version.announceLists();
    previous?.retire();
    return undefined;
  }

  /** Code that hangs as it loads must not hold up the edit that mends it. */
  abandonStart(): void {
    this.#starting?.kill();
  }

  isCurrent(version: Version): boolean {
    return version === this.#current;
  }

  /** The version that these messages continue something with, or else the current one, once there is one. */
  async choose(messages: Message[], client: string): Promise<Version> {
    const holder = [...this.#running].find((version) => messages.some((message) => version.expects(message, client)));
    if (holder) return holder;
    while (!this.#current) {
      const crashed = this.#crashed;
      this.#crashed = undefined;
      if (crashed) void this.start(this.prepare(crashed), crashed, () => false);
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
    }
    return this.#current;
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    this.abandonStart();
    for (const version of this.#running) version.stop();
    await Promise.all([...this.#running].map(({ exited }) => exited));
  }

  kill(): void {
    for (const version of this.#running) version.kill();
  }

  #ended(version: Version, scratch: Scratch, status: number | string): void {
    this.#running.delete(version);
    if (version === this.#current && !this.#isStopping) {
      note(`The server ended (${status}). The next request starts it again.`);
      this.#current = undefined;
      this.#crashed = scratch;
    } else scratch.remove();
  }
}
