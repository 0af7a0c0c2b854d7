import type { Export } from "../../model.ts";
import { literal } from "../values/module.ts";
import { render } from "./wiring.ts";

/**
 * The one module that imports the user's code. It loads late, and the bundler wraps whatever such a module imports,
 * so it imports nothing else. It hands over a function that reads an export, which other code has as `user`.
 */
export class UserModule {
  private readonly indexes = new Map<string, number>();

  /** An expression for an export's present value, since a module may assign to its exports at any time. */
  read({ exportName }: Export): string {
    if (!this.indexes.has(exportName)) this.indexes.set(exportName, this.indexes.size);
    return `user(${this.indexes.get(exportName)})`;
  }

  text(): string {
    const exports = [...this.indexes.keys()].map((name) => ({
      name: literal(name),
      // The prefix keeps the author's name readable, and apart from reserved words.
      local: `user_${name.replace(/\W/g, (character) => `$${character.charCodeAt(0)}$`)}`,
    }));
    return render("user.js", { exports });
  }
}
