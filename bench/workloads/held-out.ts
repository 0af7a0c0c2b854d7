// The functions of the held-out workloads: the same kinds of work as in tools.ts, in other shapes.

import { type AudioContent, type Context, type Int, type PromptMessage, ToolError } from "nbmcp";
import { stored } from "./stored.ts";

export interface Lookup {
  key: string;
}

export interface Ticket {
  /** @minimum 1 */
  id: Int;
  status: "open" | "pending" | "solved";
  /** @maxLength 200 */
  comment?: string;
  notify: boolean;
}

export interface Product {
  sku: string;
  title: string;
  price: number;
  rating?: number;
  stock: Int;
  tags: string[];
  size: { width: number; height: number } | null;
}

type Filter =
  | { op: "equals"; field: string; value: string | number | boolean }
  | { op: "between"; field: string; low: number; high: number }
  | { op: "in"; field: string; values: string[] };

type Event =
  | { type: "message"; at: Date; author: string; text: string }
  | { type: "payment"; at: Date; amount: number; currency: "EUR" | "JPY" | "USD" }
  | { type: "login"; at: Date; address: string; succeeded: boolean };

interface Comment {
  author: string;
  votes: Int;
  text: string;
  replies: Comment[];
}

interface Feature {
  type: "Feature";
  properties: { name: string };
  geometry: { type: "LineString"; coordinates: [number, number][] };
}

interface Commit {
  sha: string;
  html_url: string;
  commit: { message: string; author: { name: string; email: string; date: string }; comment_count: number };
  parents: { sha: string; url: string }[];
}

/** Convert a temperature. @tool */
export function convert({ degrees, to }: { degrees: number; to: "C" | "F" }) {
  return `${to === "F" ? degrees * 1.8 + 32 : (degrees - 32) / 1.8} ${to}`;
}

/** Update a ticket, in two steps. @tool */
export async function update_ticket({ id, status, notify }: Ticket) {
  await Promise.resolve();
  await new Promise((resolve) => setImmediate(resolve));
  return { id, status, notified: notify ? ["owner", "watchers"] : [] };
}

/** Get a product, unless the call is cancelled meanwhile. @tool */
export async function get_product({ key }: Lookup, { signal }: Context) {
  const abort = () => {};
  signal.addEventListener("abort", abort);
  await new Promise((resolve) => setImmediate(resolve));
  signal.removeEventListener("abort", abort);
  return stored<Product>(key);
}

/** Refuse to close a ticket. @tool */
export async function close_ticket({ id, status }: Ticket): Promise<string> {
  await new Promise((resolve) => setImmediate(resolve));
  throw new ToolError(`Ticket ${id} is ${status}, and has unanswered questions.\nAnswer them first.`);
}

/** Count the records that pass some filters. @tool */
export async function count_matches({ filters }: { table: string; filters: Filter[] }) {
  return { matches: filters.length };
}

/** Store embeddings. @tool */
export async function upsert({
  points,
}: {
  points: { id: string; vector: number[]; labels: Record<string, string> }[];
}) {
  return { stored: points.length };
}

/** Count the lines to translate. @tool */
export async function translate({ text, language }: { text: string; language: string }) {
  return { language, characters: text.length };
}

/** Read a file. @tool */
export async function read_file({ key }: Lookup) {
  return stored<string>(key);
}

/** Record a sound. @tool */
export async function record({ key }: Lookup): Promise<AudioContent> {
  return { type: "audio", data: stored<Buffer>(key), mimeType: "audio/wav" };
}

/** List products. @tool */
export async function list_products({ key }: Lookup) {
  return stored<{ total: Int; products: Product[] }>(key);
}

/** List the events of an account. @tool */
export async function timeline({ key }: Lookup) {
  return stored<Event[]>(key);
}

/** Get a discussion. @tool */
export async function discussion({ key }: Lookup) {
  return stored<{ comments: Comment[] }>(key);
}

/** Get routes as GeoJSON. @tool */
export async function routes({ key }: Lookup) {
  return stored<{ type: "FeatureCollection"; features: Feature[] }>(key);
}

/** Get the messages of a locale. @tool */
export async function locale({ key }: Lookup) {
  return stored<{ language: string; messages: Record<string, string> }>(key);
}

/** List commits. @tool */
export async function list_commits({ key }: Lookup) {
  return stored<Commit[]>(key);
}

/** Read a JSON file. @tool */
export async function read_json({ key }: Lookup): Promise<unknown> {
  return stored(key);
}

/** @resource blob://{key} */
export async function attachment({ key }: Lookup) {
  return stored<Buffer>(key);
}

/** @prompt */
export function debug({ error, attempt }: { error: string; attempt: string }): PromptMessage[] {
  return [
    { role: "user", content: `I get this error:\n${error}` },
    { role: "assistant", content: "What have you tried?" },
    { role: "user", content: attempt },
  ];
}
