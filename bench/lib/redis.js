import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { Redis } from "ioredis";
import { scratchFolder } from "./scratch.js";

/**
 * Starts redis-server on a free loopback port, with the durability that docs/scaling.md asks for.
 * @returns {Promise<{ url: string, client: Redis }>} It does not outlive the run.
 */
export async function startRedis() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  const args = ["--bind", "127.0.0.1", "--port", `${port}`, "--appendonly", "yes", "--dir", scratchFolder("redis")];
  const child = spawn("redis-server", args, { stdio: "ignore" });
  process.prependListener("exit", () => child.kill("SIGKILL"));
  await once(child, "spawn");
  const url = `redis://127.0.0.1:${port}`;
  const client = new Redis(url).on("error", () => {});
  await client.ping();
  return { url, client };
}

/**
 * What Redis does during `work`. Commands include those that its scripts run.
 * @param {Redis} client
 * @param {() => Promise<unknown>} work
 * @returns {Promise<{ commands: number, bytes: number, seconds: number }>} Bytes in and out, and processor time.
 */
export async function redisWork(client, work) {
  /** @type {(text: string, ...names: string[]) => number} */
  const sum = (text, ...names) =>
    names.reduce((total, name) => total + Number(text.split(`\n${name}:`)[1].split("\r")[0]), 0);
  const cpu = async () => sum(await client.info("cpu"), "used_cpu_user", "used_cpu_sys");
  const before = await cpu();
  await client.config("RESETSTAT");
  await work();
  const stats = await client.info("stats");
  return {
    commands: sum(stats, "total_commands_processed"),
    bytes: sum(stats, "total_net_input_bytes", "total_net_output_bytes"),
    seconds: (await cpu()) - before,
  };
}
