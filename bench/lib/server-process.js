import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";

const KEPT_STDERR = 4000;
const STOP_GRACE_MS = 3000;
const LISTEN_TIMEOUT_MS = 30_000;

/** Without what would change a measurement: NODE_EXTRA_CA_CERTS alone adds tens of milliseconds to a start. */
export const CLEAN_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NODE_|NBMCP_)/.test(name)),
);

/** @type {Set<import("node:child_process").ChildProcess>} */
const running = new Set();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

/** A Node process under measurement. It does not outlive the run. */
export class ServerProcess {
  stderr = "";

  /**
   * @param {string[]} args The arguments of `node`.
   * @param {Record<string, string>} [env]
   * @param {string} [node] The path of `node`.
   */
  constructor(args, env = {}, node = process.execPath) {
    this.child = spawn(node, args, { env: { ...CLEAN_ENV, ...env } });
    running.add(this.child);
    this.closed = once(this.child, "close").then(() => running.delete(this.child));
    // A server that has died is reported through `failure`, with its stderr.
    this.child.stdin.on("error", () => {});
    this.child.stderr.setEncoding("utf8").on("data", (text) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR);
    });
  }

  /**
   * @param {string} what
   * @returns {Error}
   */
  failure(what) {
    return new Error(`${this.child.spawnargs.slice(1).join(" ")}: ${what}\n${this.stderr}`.trim());
  }

  /** @returns {Promise<string>} The URL that a server started with `--http 127.0.0.1:0` announces. */
  listening() {
    return new Promise((resolve, reject) => {
      const look = () => {
        const url = /listening on (http:\/\/127\.0\.0\.1:\d+\/mcp)/.exec(this.stderr)?.[1];
        if (url) resolve(url);
      };
      look();
      this.child.stderr.on("data", look);
      this.closed.then(() => reject(this.failure("it exited before it listened")));
      setTimeout(() => reject(this.failure("it did not listen")), LISTEN_TIMEOUT_MS).unref();
    });
  }

  /** @returns {{ resident: number, peak: number }} In bytes. */
  memory() {
    const status = readFileSync(`/proc/${this.child.pid}/status`, "utf8");
    /** @param {string} field */
    const bytes = (field) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) * 1024;
    return { resident: bytes("VmRSS"), peak: bytes("VmHWM") };
  }

  /** @returns {number} The processor time of the main thread so far. */
  busyMs() {
    return this.#threadMs(String(this.child.pid));
  }

  /** @returns {number} The processor time of all threads so far, which includes the garbage collector's helpers. */
  processorMs() {
    return readdirSync(`/proc/${this.child.pid}/task`).reduce((sum, thread) => sum + this.#threadMs(thread), 0);
  }

  /** @param {string} thread */
  #threadMs(thread) {
    const [nanoseconds] = readFileSync(`/proc/${this.child.pid}/task/${thread}/schedstat`, "utf8").split(" ");
    return Number(nanoseconds) / 1e6;
  }

  async stop() {
    const timer = setTimeout(() => this.child.kill("SIGKILL"), STOP_GRACE_MS);
    this.child.stdout.resume();
    this.child.kill("SIGTERM");
    await this.closed;
    clearTimeout(timer);
  }
}
