import Database from "better-sqlite3";

export interface Note {
  /** @integer */
  id: number;
  title: string;
  body: string;
  /** @format date-time */
  updatedAt: string;
}

export type Heading = Omit<Note, "body">;

const SCHEMA_VERSION = 1;

// AUTOINCREMENT never gives an id out twice, so a late confirmation cannot delete a newer note.
const SCHEMA = `
  CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    updatedAt TEXT NOT NULL
  );
  CREATE INDEX notes_by_owner ON notes (owner, id);
  PRAGMA user_version = ${SCHEMA_VERSION};
`;

const NOTE = "id, title, body, updatedAt";

/** Every statement names the owner, so no user can reach the notes of another. */
export class Store {
  private readonly database: Database.Database;

  constructor(path: string) {
    const database = new Database(path);
    database.pragma("journal_mode = WAL");
    // SQLite's own lower() knows only ASCII.
    database.function("fold", { deterministic: true }, (text) => String(text).normalize().toLowerCase());
    const prepareSchema = database.transaction(() => {
      const version = database.pragma("user_version", { simple: true });
      if (version === 0) database.exec(SCHEMA);
      else if (version !== SCHEMA_VERSION) throw new Error(`${path} has schema version ${version}, which is unknown.`);
    });
    prepareSchema.immediate();
    this.database = database;
  }

  count(owner: string): number {
    return this.database.prepare("SELECT count(*) FROM notes WHERE owner = ?").pluck().get(owner) as number;
  }

  add(owner: string, title: string, body: string): Note {
    const sql = `INSERT INTO notes (owner, title, body, updatedAt) VALUES (?, ?, ?, ?) RETURNING ${NOTE}`;
    return this.database.prepare(sql).get(owner, title, body, new Date().toISOString()) as Note;
  }

  find(owner: string, id: number): Note | undefined {
    const sql = `SELECT ${NOTE} FROM notes WHERE owner = ? AND id = ?`;
    return this.database.prepare<unknown[], Note>(sql).get(owner, id);
  }

  /** The newest first. */
  search(owner: string, text: string, limit: number, before = Number.MAX_SAFE_INTEGER): Heading[] {
    const sql = `
      SELECT id, title, updatedAt FROM notes
      WHERE owner = ? AND id < ? AND instr(fold(title || char(10) || body), fold(?))
      ORDER BY id DESC LIMIT ?`;
    return this.database.prepare<unknown[], Heading>(sql).all(owner, before, text, limit);
  }

  update(owner: string, id: number, title?: string, body?: string): Note | undefined {
    const sql = `
      UPDATE notes SET title = coalesce(?, title), body = coalesce(?, body), updatedAt = ?
      WHERE owner = ? AND id = ? RETURNING ${NOTE}`;
    return this.database.prepare<unknown[], Note>(sql).get(title, body, new Date().toISOString(), owner, id);
  }

  /** Deletes the note only if it is still as given. */
  remove(owner: string, { id, title, body }: Note): boolean {
    const sql = "DELETE FROM notes WHERE owner = ? AND id = ? AND title = ? AND body = ?";
    return this.database.prepare(sql).run(owner, id, title, body).changes > 0;
  }

  close(): void {
    this.database.close();
  }
}
