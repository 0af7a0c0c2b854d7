// Builds the view of each tool that has one (MCP Apps), and puts it into the model.

import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { viewUri } from "../../runtime/plugins/views.ts";
import { pathOf } from "../analyze/items/exports.ts";
import { noViewToCall } from "../diagnostics/catalogue/views.ts";
import { BuildError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Model, Tool } from "../model.ts";
import type { BuildOptions } from "../options.ts";
import { projectFolder } from "../project/packages.ts";
import type { CompiledView } from "./compile.ts";
import { filesWithTools, refuseServerModules } from "./leaks.ts";
import { featuresModule, manifestElement } from "./manifest.ts";
import { policyWarnings, viewMeta } from "./policy.ts";

export interface BuiltViews {
  /** Each view in it has its `resource`. */
  model: Model;
  files: string[];
  warnings: Diagnostic[];
  /** Throws a `BuildError` if a view holds one of these modules of the server. */
  refuseLeaks(serverInputs: string[]): void;
}

/** Throws a `BuildError` with the faults of all views. */
export async function buildViews(model: Model, options: BuildOptions): Promise<BuiltViews> {
  const entry = realpathSync(options.entry);
  const compiled = await compileAll(model, entry, options);
  const warnings = [...compiled.values()].flatMap((view) => view.warnings);
  const tools = model.tools.map((tool): Tool => {
    const view = tool.view && compiled.get(tool.view.file);
    if (!tool.view || !view) return tool;
    warnings.push(...policyWarnings(tool, view.addresses));
    const [start, end] = view.halves;
    const html = [start, manifestElement(tool, calledBy(view, model), model, options), end];
    const meta = viewMeta(tool);
    const uri = viewUri(
      tool.name,
      createHash("sha256")
        .update(JSON.stringify([html, meta]))
        .digest("hex"),
    );
    return { ...tool, view: { ...tool.view, resource: { uri, html, meta } } };
  });
  for (const { isViewOnly, tagPlaces } of compiled.size === 0 ? tools : [])
    if (isViewOnly) warnings.push({ ...noViewToCall(), severity: "warning", place: tagPlaces.viewOnly });

  const held = [...compiled.values()].flatMap((view) => view.held);
  return {
    model: { ...model, tools },
    files: [...held.map(({ file }) => file), ...[...compiled.values()].flatMap((view) => view.otherFiles)],
    warnings,
    refuseLeaks: (serverInputs) => refuseServerModules(held, serverInputs, entry),
  };
}

function calledBy({ calledNames }: CompiledView, { tools }: Model): Tool[] {
  return tools.filter((tool) => calledNames.has(pathOf(tool)));
}

/** By file, since tools may share one. */
async function compileAll(model: Model, entry: string, { minify }: BuildOptions): Promise<Map<string, CompiledView>> {
  const settings = { folder: projectFolder(entry), minify, filesWithTools: filesWithTools(model, entry) };
  const compiled = new Map<string, CompiledView>();
  const faults: Diagnostic[] = [];
  for (const file of new Set(model.tools.flatMap(({ view }) => view?.file ?? []))) {
    // Most servers have no view, and need not load its parsers.
    const { compileView } = await import("./compile.ts");
    const owners = model.tools.filter(({ view }) => view?.file === file);
    const compile = (features: string): Promise<CompiledView> =>
      compileView(file, owners[0]?.tagPlaces.view, { ...settings, features });
    try {
      // Which other tools a view calls is known only once it has been read.
      const assumed = featuresModule(owners, [], model);
      const view = await compile(assumed);
      const needed = featuresModule(owners, calledBy(view, model), model);
      compiled.set(file, needed === assumed ? view : await compile(needed));
    } catch (error) {
      if (!(error instanceof BuildError)) throw error;
      faults.push(...error.diagnostics);
    }
  }
  if (faults.length > 0) throw new BuildError([...new Map(faults.map((one) => [JSON.stringify(one), one])).values()]);
  return compiled;
}
