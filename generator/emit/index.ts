import type { Model } from "../model.ts";
import type { BuildOptions } from "../options.ts";
import { listing } from "./listing.ts";
import { entryModule } from "./wiring/entry.ts";
import { handlersModule } from "./wiring/handlers.ts";
import { UserModule } from "./wiring/user-module.ts";
import { Compilers } from "./wiring/wiring.ts";

/** The generated ES modules of a server, by name. "entry.js" is the entry. */
export function emit(model: Model, options: BuildOptions): Record<string, string> {
  const compilers = new Compilers(model);
  const user = new UserModule();
  const listed = listing(model, options);
  // Each module changes those after it, so the order matters.
  const entry = entryModule(compilers, listed, options);
  return {
    "entry.js": entry,
    "handlers.js": handlersModule(compilers, user, listed, entry),
    "user.js": user.text(),
    "bfast.js": compilers.bfast.toModule(),
    "values.js": compilers.values.toModule(),
  };
}
