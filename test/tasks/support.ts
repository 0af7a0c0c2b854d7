import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { scratchFolder } from "../support/build.ts";
import { connectHttp } from "../support/transports.ts";
import { MODERN, type WireClient } from "../support/wire-client.ts";

export const TOOLS = "test/tasks/tools.ts";
export const WITH_TASKS = { elicitation: {}, extensions: { "io.modelcontextprotocol/tasks": {} } };
export const YES = { action: "accept", content: { confirm: true } };

export function named(name: string) {
  return { action: "accept", content: { name } };
}

export function bearer(token = "ann") {
  return { Authorization: `Bearer ${token}` };
}

export function connect(url: string, token?: string, capabilities: object = WITH_TASKS) {
  return connectHttp(url, bearer(token)).greet(MODERN, capabilities);
}

/** The folder through which the tools tell what they did, and are let go on. */
export class Trace {
  readonly folder = scratchFolder();

  constructor() {
    writeFileSync(join(this.folder, "log"), "");
  }

  label() {
    return randomUUID();
  }

  /** The replicas on which this happened, in order. */
  where(label: string, event = "began") {
    return this.entries(event).flatMap(([each, , replica]) => (each === label ? [replica as string] : []));
  }

  /** The label of each time that this happened. */
  all(event: string) {
    return this.entries(event).map(([label]) => label as string);
  }

  /** Waits until it has happened this often, and gives the last replica. */
  async until(label: string, event = "began", times = 1) {
    await waitFor(() => this.where(label, event).length >= times, `${label} ${event}`);
    return this.where(label, event).at(-1) as string;
  }

  open(label: string) {
    writeFileSync(join(this.folder, label), "");
  }

  private entries(event: string) {
    const lines = readFileSync(join(this.folder, "log"), "utf8").split("\n");
    return lines.map((line) => line.split(" ")).filter((entry) => entry[1] === event);
  }
}

/** Resolves to the first truthy value. Unlike `expect.poll`, it works in tests that run side by side. */
export async function waitFor<Value>(look: () => Value | Promise<Value>, what = String(look), limitMs = 30_000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; ) {
    const value = await look();
    if (value) return value as Exclude<NonNullable<Value>, false>;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  throw new Error(`Waited ${limitMs} ms for: ${what}`);
}

export async function start(client: WireClient, name: string, args?: object): Promise<string> {
  const result = await client.call(name, args);
  expect(result).toMatchObject({ resultType: "task", status: "working", ttlMs: null });
  return result.taskId;
}

export function get(client: WireClient, taskId: string) {
  return client.result("tasks/get", { taskId });
}

/** The task, once it is no longer working. */
export function settled(client: WireClient, taskId: string) {
  return waitFor(async () => {
    const task = await get(client, taskId);
    return task.status !== "working" && task;
  }, "the task to settle");
}

export async function textOf(client: WireClient, taskId: string) {
  const task = await settled(client, taskId);
  expect(task.status).toBe("completed");
  return task.result.content[0].text;
}
