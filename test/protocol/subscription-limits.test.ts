import { beforeAll, expect, test } from "vitest";
import { buildSource } from "../support/build.ts";
import { connectStdio } from "../support/transports.ts";
import { MODERN } from "../support/wire-client.ts";

const SOURCE = `
import v8 from "node:v8";

const { getHeapStatistics } = v8;

/** @resource note://{id} */
export function note(id: string): string { return id; }

/** Makes the server take its heap for full, or no longer. @tool */
export function pretend(isFull: boolean): void {
  const real = getHeapStatistics();
  v8.getHeapStatistics = () => (isFull ? { ...real, used_heap_size: real.heap_size_limit } : real);
}
`;
const OVER_LIMIT = { code: -32602, message: "The limit is 1000 subscriptions, to URIs of 2048 characters." };

const notes = (length: number) => Array.from({ length }, (_, index) => `note://${index}`);
const noteOfLength = (length: number) => "note://".padEnd(length, "x");

let file: string;
beforeAll(async () => {
  file = await buildSource(SOURCE);
});

async function connectSubscribed(count: number) {
  const client = await connectStdio(file).greet("2025-11-25");
  const subscribe = (uri: string) => client.result("resources/subscribe", { uri });
  await Promise.all(notes(count).map(subscribe));
  return Object.assign(client, { subscribe });
}

test("a client with 1,000 subscriptions can repeat one, and gets another only by giving one up", async () => {
  const client = await connectSubscribed(1000);
  await expect(client.subscribe("note://more")).rejects.toMatchObject({ code: OVER_LIMIT.code });
  expect(await client.subscribe("note://0")).toEqual({});
  await client.result("resources/unsubscribe", { uri: "note://0" });
  expect(await client.subscribe("note://more")).toEqual({});
});

test("a subscribed URI has at most 2,048 characters", async () => {
  const client = await connectSubscribed(0);
  expect(await client.subscribe(noteOfLength(2048))).toEqual({});
  expect((await client.request("resources/subscribe", { uri: noteOfLength(2049) })).error).toEqual(OVER_LIMIT);
});

test("while memory is short, a client gets eight subscriptions and no more", async () => {
  const client = await connectSubscribed(7);
  await client.call("pretend", { isFull: true });
  expect(await client.subscribe("note://eighth")).toEqual({});
  await expect(client.subscribe("note://ninth")).rejects.toThrow("short of memory");
  await client.call("pretend", { isFull: false });
  expect(await client.subscribe("note://ninth")).toEqual({});
});

test("subscriptions/listen has the same limits of number and length", async () => {
  const client = await connectStdio(file).greet(MODERN);
  const listen = (resourceSubscriptions: string[]) => {
    const first = client.next();
    client.begin("subscriptions/listen", { notifications: { resourceSubscriptions } });
    return first;
  };
  const most = [...notes(999), noteOfLength(2048)];
  expect((await listen(most)).params.notifications.resourceSubscriptions).toEqual(most);
  expect((await listen(notes(1001))).error).toEqual(OVER_LIMIT);
  expect((await listen([noteOfLength(2049)])).error).toEqual(OVER_LIMIT);
});
