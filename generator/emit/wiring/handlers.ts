import type { CallKind } from "../../../runtime/api/hooks.ts";
import type { Export } from "../../model.ts";
import type { Listing } from "../listing.ts";
import { formSchema } from "../schema/index.ts";
import { literal } from "../values/module.ts";
import { completions } from "./completions.ts";
import { Imports } from "./imports.ts";
import { Operations } from "./operations.ts";
import type { UserModule } from "./user-module.ts";
import { type Compilers, objectCode, render } from "./wiring.ts";

/** The pieces of the function that makes one operation. */
interface Maker {
  key: string;
  spec: string;
  /** The generated functions that only this operation needs. */
  declarations?: string;
}

/** The module that loads the user's code, and gives the runtime's `Handlers`. `entry` is the text of the entry module. */
export function handlersModule(compilers: Compilers, user: UserModule, listed: Listing, entry: string): string {
  const { model } = compilers;
  const imports = new Imports();
  const code = new Operations(compilers, imports, user);
  const hooks = (exports: Export[]): string => exports.map((hook) => user.read(hook)).join(", ");
  const forms = model.forms.map((form) =>
    objectCode({ schema: formSchema(form) }, compilers.importedReader(imports, form)),
  );
  const operations: Record<CallKind, Maker[]> = {
    tool: model.tools.map((tool, index) => ({
      key: literal(tool.name),
      spec: code.tool(tool, listed.tools[index]?.inputSchema),
    })),
    resource: model.resources.map((resource) => ({ key: literal(resource.name), spec: code.resource(resource) })),
    prompt: model.prompts.map((prompt) => ({ key: literal(prompt.name), spec: code.prompt(prompt) })),
    completion: completions(model, imports, user),
  };

  // At the start V8 sets up each function of the top level, and only skims those inside them.
  const all = Object.values(operations).flat();
  const specs = all.map(({ spec }) => spec);
  const extract = compilers.values.extract(specs, [entry, compilers.bfast.toModule(), ...forms].join("\n"));
  for (const [index, maker] of all.entries()) maker.declarations = extract.declarations[index];
  for (const [from, names] of extract.imports) for (const name of names) imports.add(from, name);

  const pieces = {
    forms,
    operations,
    onStart: hooks(model.onStart),
    onStop: hooks(model.onStop),
    middleware: hooks(model.middleware),
    authenticate: model.authenticate ? user.read(model.authenticate) : "undefined",
  };
  return render("handlers.js", { ...pieces, imports: imports.list() });
}
