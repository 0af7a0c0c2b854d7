import type { Export } from "../../model.ts";
import { literal } from "../values/module.ts";
import { render } from "./wiring.ts";

/**
 * The one module that imports the user's code. It loads late, and the bundler wraps whatever such a module imports,
 * so it imports nothing else. It hands over a list, which other code has in the variable `user`.
 */
export class UserModule {
  private readonly indexes = new Map<string, number>();
  private readonly specifiers: string[] = [];
  private readonly items: string[] = [];

  /** An expression for an export's present value. A call of it has no `this`. */
  read({ exportName, isVariable }: Export): string {
    if (!this.indexes.has(exportName)) {
      // The prefix keeps the author's name readable, and apart from reserved words.
      const local = `user_${exportName.replace(/\W/g, (character) => `$${character.charCodeAt(0)}$`)}`;
      this.indexes.set(exportName, this.items.length);
      this.specifiers.push(`${literal(exportName)} as ${local}`);
      this.items.push(isVariable ? `() => ${local}` : local);
    }
    const item = `user[${this.indexes.get(exportName)}]`;
    return isVariable ? `${item}()` : `(0, ${item})`;
  }

  text(): string {
    return render("user.js", { specifiers: this.specifiers.join(", "), items: this.items.join(", ") });
  }
}
