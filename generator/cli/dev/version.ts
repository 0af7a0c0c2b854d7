import { type ChildProcess, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import type { ListChangedMessage, ReadyMessage } from "../../../runtime/adapters/process/dev.ts";
import { ON_STDIO } from "../../../runtime/client/connection.ts";
import { onLines } from "../../../runtime/client/lines.ts";
import { note } from "../terminal.ts";
import { cancelledBy, type Message } from "./messages.ts";

/** How long an old version waits for a client to come back with an answer, or to ask after a task. */
const PATIENCE_MS = 10 * 60_000;

export interface Launch {
  file: string;
  args: string[];
  socketPath: string | undefined;
  isOnStdio: boolean;
}

/** One build of the server, in a process that waits for `load`. Once retired, it stops as soon as no client needs it. */
export class Version {
  /** Whether it came up. */
  readonly started: Promise<boolean>;
  readonly exited: Promise<number | string>;
  url: URL | undefined;
  readonly socketPath: string | undefined;
  onLine: (line: string) => void = () => {};
  readonly #child: ChildProcess;
  readonly #isOnStdio: boolean;
  /** The ids of the running calls of each client. */
  readonly #calls = new Map<string, Set<Message["id"]>>();
  /** Open questions, suspended calls and tasks, each with the timer that gives up on it. */
  readonly #openWork = new Map<string, NodeJS.Timeout | undefined>();
  #isRetired = false;
  #isStopping = false;

  constructor({ file, args, socketPath, isOnStdio }: Launch) {
    // Its arguments name any other transport.
    const env = { ...process.env, ...ON_STDIO };
    const child = spawn(process.execPath, [file, ...args], { env, stdio: ["pipe", "pipe", "pipe", "ipc"] });
    this.#child = child;
    this.socketPath = socketPath;
    this.#isOnStdio = isOnStdio;
    // Writes fail once it has ended, which `exited` reports.
    child.stdin?.on("error", () => {});
    this.exited = new Promise((resolve) => {
      child.on("error", (error) => resolve(error.message));
      child.on("close", (code, signal) => resolve(code ?? String(signal)));
    });
    this.started = new Promise((resolve) => {
      void this.exited.then(() => resolve(false));
      // The user's code may send messages of its own.
      child.on("message", (message: Partial<ReadyMessage> | null) => {
        if (message?.nbmcp !== "ready") return;
        const url = message.addresses?.find((address) => /^https?:/.test(address));
        if (url !== undefined) this.url = new URL(url);
        resolve(true);
      });
    });
    onLines(child.stderr as Readable, note);
    onLines(child.stdout as Readable, (line) => (isOnStdio ? this.onLine(line) : note(line)));
  }

  /** Its file is written. */
  load(): void {
    this.#child.send({ nbmcp: "load" }, () => {});
  }

  get stdin(): Writable {
    return this.#child.stdin as Writable;
  }

  /** Whether a client's message continues something that began here. `client` sets its ids apart from other clients'. */
  expects(message: Message, client: string): boolean {
    const { id, method, params } = message;
    if (cancelledBy(message, this.#calls.get(client) ?? []).length > 0) return true;
    const keys = [
      method === undefined && `question ${id}`,
      params?.requestState && `state ${params.requestState}`,
      params?.taskId && `task ${params.taskId}`,
    ];
    return keys.some((key) => key && this.#openWork.has(key));
  }

  begin({ id, params }: Message, client: string): void {
    this.#calls.set(client, (this.#calls.get(client) ?? new Set<Message["id"]>()).add(id));
    this.#close(`state ${params?.requestState}`);
  }

  end(id: Message["id"], client: string): void {
    const ids = this.#calls.get(client);
    if (!ids?.delete(id) || ids.size > 0) return;
    this.#calls.delete(client);
    if (this.#isRetired) this.retire();
  }

  answered({ id }: Message): void {
    this.#close(`question ${id}`);
  }

  /** Notes what a message from the server leaves open. */
  observe({ id, method, params, result }: Message): void {
    if (method && id !== undefined) this.#open(`question ${id}`, PATIENCE_MS);
    if (method === "notifications/cancelled") this.#close(`question ${params?.requestId}`);
    if (result?.requestState) this.#open(`state ${result.requestState}`, PATIENCE_MS);
    if (!result?.taskId) return;
    if (result.status === "working" || result.status === "input_required")
      this.#open(`task ${result.taskId}`, PATIENCE_MS);
    else this.#close(`task ${result.taskId}`);
  }

  announceLists(): void {
    this.#child.send({ nbmcp: "listChanged" } satisfies ListChangedMessage, () => {});
  }

  retire(): void {
    this.#isRetired = true;
    if (this.#calls.size + this.#openWork.size === 0) this.stop();
  }

  /** The server itself lets its running calls finish. */
  stop(): void {
    if (this.#isStopping) return;
    this.#isStopping = true;
    if (this.#isOnStdio) this.stdin.end();
    else this.#child.kill("SIGTERM");
  }

  kill(): void {
    this.#child.kill("SIGKILL");
  }

  #open(key: string, patience?: number): void {
    clearTimeout(this.#openWork.get(key));
    this.#openWork.set(key, patience ? setTimeout(() => this.#close(key), patience).unref() : undefined);
  }

  #close(key: string): void {
    clearTimeout(this.#openWork.get(key));
    if (this.#openWork.delete(key) && this.#isRetired) this.retire();
  }
}
