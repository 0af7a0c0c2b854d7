// The functions of the workloads. nbmcp compiles this file; the floor and the peers import it.

import { type Context, type ImageContent, type Int, ToolError } from "nbmcp";
import { stored } from "./stored.ts";

export interface Place {
  /** The name of a city. */
  city: string;
  units?: "celsius" | "fahrenheit";
}

export interface Stored {
  /** Which one to get. */
  key: string;
}

export interface Row {
  id: number;
  name: string;
  email: string;
  balance: number;
  active: boolean;
  note: string | null;
}

interface Item {
  /** @minLength 1 */
  sku: string;
  /** @minimum 1 */
  quantity: Int;
  price: { /** @minimum 0 */ amount: number; currency: "EUR" | "USD" };
  note?: string;
}

interface Order {
  customer: { id: string; name: string; address: { street: string; city: string; zip: string } };
  items: Item[];
}

type Edit =
  | { kind: "insert"; line: Int; text: string }
  | { kind: "delete"; line: Int; count: Int }
  | { kind: "replace"; find: string; replacement: string; all?: boolean }
  | { kind: "move"; from: { line: Int; column: Int }; to: { line: Int; column: Int } };

interface Meeting {
  title: string;
  start: Date;
  end: Date;
}

interface User {
  login: string;
  id: number;
  avatar_url: string;
  html_url: string;
  site_admin: boolean;
}

interface Issue {
  id: number;
  number: number;
  html_url: string;
  state: "open" | "closed";
  title: string;
  body: string | null;
  user: User;
  labels: { id: number; name: string; description: string | null; color: string }[];
  assignees: User[];
  locked: boolean;
  comments: number;
  created_at: string;
  closed_at: string | null;
}

interface Entry {
  name: string;
  size: number;
  children?: Entry[];
}

function weatherIn({ city, units = "celsius" }: Place) {
  return { city, temperature: (city.length * 37) / 10 - 12, units };
}

/** Get the weather in a city. @tool */
export function weather(place: Place) {
  return weatherIn(place);
}

/** Get the weather in a city, from an async function. @tool */
export async function weather_async(place: Place) {
  return weatherIn(place);
}

/** Get the weather in a city, after a turn of the event loop. @tool */
export async function weather_later(place: Place) {
  await new Promise((resolve) => setImmediate(resolve));
  return weatherIn(place);
}

/** Get the weather in a city, unless the call is cancelled. @tool */
export async function weather_signal(place: Place, context: Context) {
  context.signal.throwIfAborted();
  return weatherIn(place);
}

/** Get the weather in a city, and report progress. @tool */
export async function weather_progress(place: Place, context: Context) {
  context.progress(1, 2, "Asking the station");
  context.progress(2, 2, "Done");
  return weatherIn(place);
}

/** Fail to find a city. @tool */
export async function weather_missing({ city }: Place): Promise<string> {
  throw new ToolError(`There is no station in "${city}".`);
}

/** Add up an order. @tool */
export async function place_order({ items }: Order) {
  return { total: items.reduce((sum, { quantity, price }) => sum + quantity * price.amount, 0), count: items.length };
}

/** Apply edits to a file. @tool */
export async function apply_edits({ edits }: { path: string; edits: Edit[] }) {
  return { applied: edits.length };
}

/** Write a file. @tool */
export async function write_file({ path, content }: { path: string; content: string }) {
  return `Wrote ${content.length} characters to ${path}.`;
}

/** Add meetings to a calendar. @tool */
export async function book({ meetings }: { meetings: Meeting[] }) {
  return { minutes: meetings.reduce((sum, { start, end }) => sum + (end.getTime() - start.getTime()) / 60_000, 0) };
}

/** Read a text. @tool */
export async function read_text({ key }: Stored) {
  return stored<string>(key);
}

/** Take a screenshot. @tool */
export async function screenshot({ key }: Stored): Promise<ImageContent> {
  return { type: "image", data: stored<Buffer>(key), mimeType: "image/png" };
}

/** List the rows of a table. @tool */
export async function list_rows({ key }: Stored) {
  return stored<{ rows: Row[] }>(key);
}

/** Search documents. @tool */
export async function search({ key }: Stored) {
  return stored<{ hits: { path: string; score: number; text: string }[] }>(key);
}

/** List the meetings in a calendar. @tool */
export async function list_meetings({ key }: Stored) {
  return stored<Meeting[]>(key);
}

/** List the edits to a file. @tool */
export async function list_edits({ key }: Stored) {
  return stored<{ edits: Edit[] }>(key);
}

/** Get metrics by their names. @tool */
export async function metrics({ key }: Stored) {
  return stored<Record<string, number>>(key);
}

/** Get a series of readings. @tool */
export async function series({ key }: Stored) {
  return stored<{ unit: string; values: number[] }>(key);
}

/** Pass on the reply of an API. @tool */
export async function request_api({ key }: Stored): Promise<unknown> {
  return stored(key);
}

/** List the issues of a repository. @tool */
export async function list_issues({ key }: Stored) {
  return stored<{ issues: Issue[] }>(key);
}

/** Get a tree of folders. @tool */
export async function tree({ key }: Stored) {
  return stored<Entry>(key);
}

/** @resource docs://{key} */
export async function document({ key }: Stored) {
  return stored<string>(key);
}

/** @resource table://{key} */
export async function table({ key }: Stored) {
  return stored<{ rows: Row[] }>(key);
}

/** @prompt */
export function review({ code, tone }: { code: string; tone: "kind" | "blunt" }) {
  return `Review this in a ${tone} tone:\n${code}`;
}
