import type { Export } from "../../model.ts";
import type { Listing } from "../listing.ts";
import { formSchema } from "../schema/index.ts";
import { literal } from "../values/module.ts";
import { completions } from "./completions.ts";
import { Imports } from "./imports.ts";
import { Operations } from "./operations.ts";
import { type Compilers, objectCode, render } from "./wiring.ts";

/** The module that imports the user's code: the runtime's `Handlers`. */
export function handlersModule(compilers: Compilers, listed: Listing): string {
  const { model } = compilers;
  const imports = new Imports();
  const operations = new Operations(compilers, imports);
  const hooks = (exports: Export[]): string => exports.map(({ exportName }) => imports.user(exportName)).join(", ");
  const pieces = {
    forms: model.forms.map((form) =>
      objectCode({ schema: formSchema(form) }, compilers.reader(imports, form, "value")),
    ),
    operations: {
      tool: model.tools.map((tool, index) => ({
        key: literal(tool.name),
        spec: operations.tool(tool, listed.tools[index]?.inputSchema),
      })),
      resource: model.resources.map((resource) => ({
        key: literal(resource.name),
        spec: operations.resource(resource),
      })),
      prompt: model.prompts.map((prompt) => ({ key: literal(prompt.name), spec: operations.prompt(prompt) })),
      completion: completions(model, imports),
    },
    onStart: hooks(model.onStart),
    onStop: hooks(model.onStop),
    middleware: hooks(model.middleware),
    authenticate: model.authenticate ? imports.user(model.authenticate.exportName) : "undefined",
  };
  return render("handlers.js", { ...pieces, imports: imports.list() });
}
