import { realpathSync } from "node:fs";
import { dirname, relative } from "node:path";
import type { OperationKind } from "../../../runtime/execute/program.ts";
import type { Export, Item, Lister, ObjectShape, Place, StartHook } from "../../model.ts";
import type { BuildOptions } from "../../options.ts";
import { pathInPackages, withSlashes } from "../../project/packages.ts";
import type { Listing } from "../listing.ts";
import { formSchema } from "../schema/index.ts";
import { literal, type Scope } from "../values/module.ts";
import { completions } from "./completions.ts";
import { authenticateCode, routesCode } from "./http.ts";
import { Imports } from "./imports.ts";
import { mergeOperations } from "./merged-operations.ts";
import { contextCode, Operations } from "./operations.ts";
import { SchemaWiring } from "./schemas.ts";
import { UserModule } from "./user-module.ts";
import { type Compilers, membersCode, objectCode, render } from "./wiring.ts";

/** One operation, before it is known which generated functions it alone needs. */
interface Draft {
  key: string;
  item: Item;
  scope: Scope;
}

/**
 * The module that gives the runtime's `Handlers`, and the two that it imports. Whatever else needs generated
 * functions must have asked for them by now.
 */
export function handlerModules(compilers: Compilers, listed: Listing, options: BuildOptions): Record<string, string> {
  const { model } = compilers;
  const { module } = compilers.values;
  const entryFile = realpathSync(options.entry);
  const imports = new Imports();
  const user = new UserModule(module);
  const code = new Operations(compilers, imports, user);
  const draft = (item: Item, write: () => string, key = item.name): Draft => ({
    key,
    item,
    scope: module.scope(write),
  });
  const drafts: Record<OperationKind, Draft[]> = {
    tool: model.tools.map((tool, index) => draft(tool, () => code.tool(tool, listed.tools[index]?.inputSchema))),
    resource: model.resources.map((resource) => draft(resource, () => code.resource(resource))),
    prompt: model.prompts.map((prompt) => draft(prompt, () => code.prompt(prompt))),
    completion: completions(model, imports, user).map(({ key, item, write }) => draft(item, write, key)),
  };
  const schemas = new SchemaWiring(compilers, imports, user);
  const forms = module.scope(() => model.forms.map((form) => formCode(compilers, schemas, form)).join(",\n"));
  const validators = module.scope(() => schemas.validators());
  const hooks = module.scope(() => hooksCode(compilers, schemas, imports, user));

  const merged = options.minify ? mergeOperations(module, drafts, imports) : undefined;
  // At the start V8 sets up each function of the top level, and only skims those inside them.
  const layout = module.layout();
  for (const [from, names] of layout.imports) for (const name of names) imports.add(from, name);
  const operations = Object.entries(drafts).map(([kind, some]) => [
    kind,
    some.map(({ key, item, scope }) => ({
      key: literal(key),
      name: module.freshName(kind, item.name),
      source: sourceNote(item.place, entryFile),
      declarations: layout.declarations.get(scope),
      members: scope.code,
    })),
  ]);

  const handlers = render("handlers.js", {
    imports: imports.list(),
    forms: forms.code,
    schemas: validators.code,
    declarations: [forms, validators, merged?.scope].flatMap(
      (scope) => (scope && layout.declarations.get(scope)) || [],
    ),
    merged,
    operations: merged ? {} : Object.fromEntries(operations),
    hooks: { members: hooks.code, declarations: layout.declarations.get(hooks) },
  });
  return { "handlers.js": handlers, "user.js": user.text(), "values.js": layout.shared };
}

function formCode(compilers: Compilers, schemas: SchemaWiring, form: ObjectShape): string {
  const reader = compilers.reader(form, "value");
  const revive = compilers.values.needsParsing(form) ? schemas.form(form) : reader.revive;
  return objectCode({ schema: formSchema(form) }, { ...reader, revive });
}

function hooksCode({ model, values }: Compilers, schemas: SchemaWiring, imports: Imports, user: UserModule): string {
  const { onStart, onStop, middleware, visible, listers, authenticate } = model;
  const start = ({ configuration, ...hook }: StartHook): string =>
    configuration && values.needsParsing(configuration)
      ? schemas.startHook(configuration, user.bound(hook))
      : user.bound(hook);
  const list = (hooks: Export[]): string => `[${hooks.map((hook) => user.bound(hook)).join(", ")}]`;
  const lister = (each: Lister): string =>
    `[${literal(each.resource)}, (call) => ${user.read(each)}(${each.takesContext ? contextCode(imports) : ""})]`;
  const members = {
    onStart: `[${onStart.map(start).join(", ")}]`,
    onStop: list(onStop),
    middleware: list(middleware),
    createContext: middleware.some((each) => each.takesContext) ? `(call) => ${contextCode(imports)}` : undefined,
    visible: visible.length > 0 ? list(visible) : undefined,
    listers: listers.length > 0 ? `[${listers.map(lister).join(", ")}]` : undefined,
    authenticate: authenticate ? authenticateCode(authenticate, imports, user) : "undefined",
    routes: routesCode(model.routes, imports, user),
  };
  return membersCode({}, members).join(",\n");
}

/** For a comment, which esbuild keeps only inside an expression. It is the same on every machine, and one line. */
function sourceNote({ file, line }: Place, entryFile: string): string {
  const path = pathInPackages(file) ?? withSlashes(relative(dirname(entryFile), file));
  return `${path.replace(/[\n\r\u2028\u2029]/g, " ")}:${line}`;
}
