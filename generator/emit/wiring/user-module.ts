import type { Export } from "../../model.ts";
import { inPartsOf } from "../merging/index.ts";
import { type GeneratedModule, literal, member } from "../values/module.ts";
import { render } from "./wiring.ts";

const GROUP_SIZE = 64;

/**
 * The one module that imports the user's code. It loads late, and the bundler wraps whatever such a module imports,
 * so it imports nothing else. It hands over one function that reads an export by number, which other code has as
 * `user`. A function for each export would slow the start of a large server.
 */
export class UserModule {
  private readonly module: GeneratedModule;
  private readonly indexes = new Map<string, number>();

  constructor(module: GeneratedModule) {
    this.module = module;
  }

  /**
   * An expression for the present value of an export or of its member, since a module may assign to either at any
   * time. Called as it stands, a method has its object as `this`. Use it inside a scope of the module.
   */
  read({ exportName, members = [] }: Export): string {
    const index = this.indexes.get(exportName) ?? this.indexes.size;
    this.indexes.set(exportName, index);
    const constant = this.module.constant({ role: "export", key: index, subject: exportName }, index);
    return members.reduce(member, `user(${constant})`);
  }

  /** The same for a function that is handed on, where a method would lose its object. */
  bound(target: Export): string {
    return target.members?.length ? `(...args) => ${this.read(target)}(...args)` : this.read(target);
  }

  text(): string {
    const exports = [...this.indexes.keys()].map((name, index) => ({
      index,
      name: literal(name),
      // The prefix keeps the author's name readable, and apart from reserved words.
      local: `user_${name.replace(/\W/g, (character) => `$${character.charCodeAt(0)}$`)}`,
    }));
    const groups = exports.length > 2 * GROUP_SIZE && inPartsOf(GROUP_SIZE, exports);
    return render("user.js", { exports, groups, groupSize: GROUP_SIZE });
  }
}
