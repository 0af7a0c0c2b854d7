// Keeps the server's code out of views, which any client may read.

import { basename, dirname, extname, relative, resolve } from "node:path";
import { serverModuleInView, serverPackageInView } from "../diagnostics/catalogue/views.ts";
import { BuildError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Export, Model, Place } from "../model.ts";
import { findUp, pathInPackages, projectFolder, readText } from "../project/packages.ts";
import { MEDIA_TYPES } from "./media-types.ts";

/** A file that a view holds, and where the view asks for it. */
export interface HeldFile {
  file: string;
  importer?: string;
  /** As the import names it. */
  specifier?: string;
  place(): Place | undefined;
}

/** The entry, and each file that declares something that the server runs. */
export function filesWithTools(model: Model, entry: string): Set<string> {
  const { tools, resources, prompts, completers, listers, onStart, onStop, middleware, visible, routes } = model;
  const lists: Export[][] = [
    tools,
    resources,
    prompts,
    completers,
    listers,
    onStart,
    onStop,
    middleware,
    visible,
    routes,
  ];
  const exports = [...lists.flat(), ...(model.authenticate ? [model.authenticate] : [])];
  return new Set([entry, ...exports.map(({ place }) => resolve(place.file))]);
}

/** The package.json of a file that is in another package of the user's workspace. */
function workspaceManifest(file: string, project: string): { name: string; browser?: unknown } | undefined {
  const path = findUp(dirname(file), "package.json");
  if (!path || !relative(dirname(path), project).startsWith("..")) return undefined;
  const manifest = JSON.parse(readText(path));
  // One with no name only sets the module format of its folder.
  return manifest.name ? manifest : workspaceManifest(dirname(path), project);
}

/** A file of the user's may be in both the server and a view only if its name, or its package, says so. */
export function refuseServerModules(held: HeldFile[], serverInputs: string[], entry: string): void {
  const server = new Set(serverInputs);
  const project = projectFolder(entry);
  const isPrivate = (file: string): boolean =>
    server.has(file) &&
    !pathInPackages(relative(project, file)) &&
    !workspaceManifest(file, project)?.browser &&
    !/\.shared\.\w+$/.test(file) &&
    !MEDIA_TYPES[extname(file).toLowerCase()];
  const diagnostics = held
    // What such a file imports in turn is the same fault.
    .filter(({ file, importer }) => isPrivate(file) && !(importer && isPrivate(importer)))
    .map(({ file, place }): Diagnostic => {
      const name = basename(file);
      const manifest = workspaceManifest(file, project);
      const problem = manifest
        ? serverPackageInView(manifest.name)
        : serverModuleInView(name, name.replace(/(\.\w+)?$/, ".shared$1"));
      return { ...problem, severity: "error", place: place() };
    });
  if (diagnostics.length > 0) throw new BuildError(diagnostics);
}
