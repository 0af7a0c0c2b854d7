import type { Model } from "../model.ts";
import type { BuildOptions } from "../options.ts";
import { listing } from "./listing.ts";
import { entryModule } from "./wiring/entry.ts";
import { handlerModules } from "./wiring/handlers.ts";
import { Compilers } from "./wiring/wiring.ts";

/** The generated ES modules of a server, by name. "entry.js" is the entry. */
export function emit(model: Model, options: BuildOptions): Record<string, string> {
  const compilers = new Compilers(model);
  const listed = listing(model, options);
  const entry = entryModule(compilers, listed, options);
  return { "entry.js": entry, ...handlerModules(compilers, listed, options) };
}
