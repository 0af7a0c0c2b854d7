import { type Context, type Int, ToolError } from "nbmcp";
import { type Heading, type Note, Store } from "./store.ts";

interface Environment {
  /** The SQLite file, which is made if it is missing. */
  NOTES_DB: string;
  /** How many notes one user may keep; 1000 unless set. @minimum 1 */
  NOTES_PER_USER?: Int;
}

/** @minLength 1 @maxLength 200 */
type Title = string;

/** @maxLength 100000 */
type Body = string;

interface Search {
  /** Looked for in titles and bodies, in any case. Leave it out for all notes. @maxLength 200 */
  text?: string;
  /** Only notes with a lower id, for the next page. */
  before?: Int;
  /** @minimum 1 @maximum 100 */
  limit?: Int;
}

let store: Store;
let quota: number;

/** @onStart */
export function open({ NOTES_DB, NOTES_PER_USER = 1000 }: Environment): void {
  store = new Store(NOTES_DB);
  quota = NOTES_PER_USER;
}

/** @onStop */
export function close(): void {
  store.close();
}

/**
 * Save a new note.
 * @tool
 * @scope notes:write
 */
export function add_note(title: Title, body: Body, context: Context): Note {
  const owner = ownerOf(context);
  if (store.count(owner) >= quota) throw new ToolError(`You have reached the limit of ${quota} notes.`);
  return store.add(owner, title, body);
}

/**
 * Find your notes, the newest first.
 * @tool
 * @readOnly
 * @scope notes:read
 */
export function search_notes({ text = "", before, limit = 20 }: Search, context: Context): { notes: Heading[] } {
  return { notes: store.search(ownerOf(context), text, limit, before) };
}

/**
 * Read one of your notes.
 * @tool
 * @readOnly
 * @scope notes:read
 */
export function read_note(id: Int, context: Context): Note {
  return store.find(ownerOf(context), id) ?? missing(id);
}

/**
 * Change the title or the body of a note.
 * @tool
 * @idempotent
 * @scope notes:read notes:write
 */
export function update_note(context: Context, id: Int, title?: Title, body?: Body): Note {
  return store.update(ownerOf(context), id, title, body) ?? missing(id);
}

/**
 * Delete a note for good, after the user confirms it.
 * @tool
 * @destructive
 * @requires elicitation
 * @scope notes:read notes:write
 */
export async function delete_note(id: Int, context: Context): Promise<{ deleted: boolean }> {
  const found = read_note(id, context);
  if (!(await context.confirm(`Delete the note ${JSON.stringify(found.title)}?`))) return { deleted: false };
  if (!store.remove(ownerOf(context), found)) {
    throw new ToolError(`Note ${id} changed while the user was being asked, so nothing was deleted.`);
  }
  return { deleted: true };
}

/**
 * One of your notes, as Markdown.
 * @resource note://{id}
 * @mimeType text/markdown
 * @scope notes:read
 */
export function note(id: Int, context: Context): string | undefined {
  const found = store.find(ownerOf(context), id);
  return found && `# ${found.title}\n\n${found.body}`;
}

function ownerOf({ principal }: Context): string {
  if (principal === undefined) throw new ToolError("Sign in first.");
  return principal.id;
}

/** The same for a note of another user as for one that never was. */
function missing(id: number): never {
  throw new ToolError(`You have no note ${id}.`);
}
