// The last build of a project, for the commands that only try it. It is used only if nothing that it depended on has
// changed, and is not kept at all where that could not be told.

import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { deserialize, serialize } from "node:v8";
import { type EvaluatorRun, runEvaluator } from "../analyze/schemas/child/run.ts";
import type { ModuleGraph } from "../bundle/index.ts";
import type { Model } from "../model.ts";
import type { BuildOptions } from "../options.ts";
import { ownDependencies, ownFolder } from "../project/own-package.ts";
import { findPackage } from "../project/packages.ts";
import { noteBundlerReads } from "./bundler-reads.ts";
import { type Observation, Observer, stillHold } from "./observations.ts";
import { CacheEntry } from "./store.ts";

interface Made<Result> {
  /** Plain data. */
  result: Result;
  evaluatorRuns: EvaluatorRun[];
  graph?: ModuleGraph;
}

interface Kept<Result> extends Omit<Made<Result>, "graph"> {
  observations: Observation[];
}

/** Gives what `make` would. `scratch` is a folder that it uses, and that is new on each run. */
export async function reuseOrMake<Result extends { model: Model }>(
  { command, options, scratch }: { command: string; options: BuildOptions; scratch?: string },
  make: () => Promise<Made<Result>>,
): Promise<Result> {
  // Only in the bundle is all of the generator one file, whose change can be seen.
  const generator = fileURLToPath(import.meta.url);
  const key = [command, options, generator, process.env.ESBUILD_BINARY_PATH];
  const entry = generator.endsWith(".cjs") ? CacheEntry.for("build", key) : undefined;
  if (!entry) return (await make()).result;

  const stored = entry.read();
  const kept: Kept<Result> | undefined = stored && deserialize(stored);
  // A schema is the user's code, which may read anything. So it is evaluated on every run.
  const isRepeated = ({ program, output }: EvaluatorRun): boolean => runEvaluator(program).output === output;
  if (kept && stillHold(kept.observations) && kept.evaluatorRuns.every(isRepeated)) return kept.result;

  const observer = new Observer([dirname(entry.file), ...(scratch ? [scratch] : [])]);
  const { result, evaluatorRuns, graph } = await observer.during(() => {
    observer.note("content", generator);
    const packages = [ownFolder, ...ownDependencies.flatMap((name) => findPackage(ownFolder, name) ?? [])];
    for (const folder of packages) observer.note("content", join(folder, "package.json"));
    return make();
  });
  // A view has a build of its own, with styles and images, which is not followed.
  const isKnown = !result.model.tools.some(({ view }) => view) && (!graph || noteBundlerReads(observer, graph));
  const observations = isKnown && observer.observations;
  if (observations) entry.write(serialize({ result, evaluatorRuns, observations } satisfies Kept<Result>));
  return result;
}
