// lock.txt is this module's lock in format 1. It is never written anew: a new format gets a new folder.

import type { Context } from "nbmcp";

interface Folder {
  name: string;
  children: Folder[];
}

/**
 * Search the notes.
 * @tool
 * @title Search
 * @readOnly
 * @scope notes:read
 */
export function search(query: {
  /** The words */
  text: string;
  /** @integer @maximum 50 */
  limit?: number;
  order?: "new" | "old";
}): { found: Folder[]; at: Date } {
  return { found: [{ name: query.text, children: [] }], at: new Date() };
}

/**
 * Move the notes.
 * @tool
 * @task required deferred
 * @requires elicitation
 */
export async function move(context: Context): Promise<string> {
  await context.startTask();
  return "Moved.";
}

/**
 * Sizes.
 * @tool
 * @bfast
 */
export const sizes = (): number[] => [1];

/**
 * One note.
 * @resource note://{id}
 */
export const note = (id: number) => ({ id });

/**
 * Sum up.
 * @prompt
 */
export const summary = "Sum up {topic}";
