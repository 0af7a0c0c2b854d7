import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { type Context, ToolError } from "nbmcp";

interface Todo {
  id: number;
  title: string;
  priority: "low" | "high";
}

const FILE = process.env.TODO_FILE ?? "todos.json";

function load(): Todo[] {
  return existsSync(FILE) ? JSON.parse(readFileSync(FILE, "utf8")) : [];
}

/**
 * Add a task to the to-do list.
 * @tool
 * @param title What has to be done
 */
export function add_todo(title: string, priority: "low" | "high" = "low"): Todo {
  const todos = load();
  const todo = { id: (todos.at(-1)?.id ?? 0) + 1, title, priority };
  writeFileSync(FILE, JSON.stringify([...todos, todo]));
  return todo;
}

/**
 * List the open tasks.
 * @tool
 * @readOnly
 */
export function list_todos(): Todo[] {
  return load();
}

/**
 * Remove a task, once the user agrees.
 * @tool
 * @destructive
 * @param id The task's number
 */
export async function remove_todo(id: number, context: Context): Promise<string> {
  const todo = load().find((one) => one.id === id);
  if (!todo) throw new ToolError(`There is no task ${id}. Call list_todos to see them.`);
  if (!(await context.confirm(`Remove "${todo.title}"?`))) return "Kept.";
  writeFileSync(FILE, JSON.stringify(load().filter((one) => one.id !== id)));
  return "Removed.";
}
